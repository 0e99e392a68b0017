import type { Scene } from '../scene.ts';
import { approval } from './approval.ts';
import { askFirst } from './ask-first.ts';
import { failingCommand } from './failing-command.ts';
import { longAnswer } from './long-answer.ts';
import { lookAround } from './look-around.ts';
import { makeAFile } from './make-a-file.ts';
import { makeAPlan } from './make-a-plan.ts';
import { reminder } from './reminder.ts';
import { spreadsheet } from './spreadsheet.ts';
import { subAgents } from './sub-agents.ts';
import { trueEdit } from './true-edit.ts';

export const scenes: Scene[] = [
  lookAround,
  subAgents,
  reminder,
  spreadsheet,
  approval,
  askFirst,
  trueEdit,
  makeAPlan,
  makeAFile,
  failingCommand,
  longAnswer,
];
