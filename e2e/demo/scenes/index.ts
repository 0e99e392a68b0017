import type { Scene } from '../scene.ts';
import { askFirst } from './ask-first.ts';
import { failingCommand } from './failing-command.ts';
import { longAnswer } from './long-answer.ts';
import { lookAround } from './look-around.ts';
import { makeAFile } from './make-a-file.ts';
import { makeAPlan } from './make-a-plan.ts';
import { subAgents } from './sub-agents.ts';

export const scenes: Scene[] = [lookAround, subAgents, makeAPlan, makeAFile, askFirst, failingCommand, longAnswer];
