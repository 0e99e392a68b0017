import { autoSend } from './features/auto-send.ts';
import { cardLinks } from './features/card-links.ts';
import { clawButton } from './features/claw-button.tsx';
import { promptCards } from './features/prompt-cards.tsx';
import { sheets } from './features/sheets.tsx';
import { slashCommands } from './features/slash-commands.ts';
import { stopIntent } from './features/stop-intent.ts';
import { takeControl } from './features/take-control.tsx';
import { thinkingChip } from './features/thinking-chip.tsx';
import { toolbarButton } from './features/toolbar-button.tsx';
import { wrapFetch } from './host/fetch.ts';
import { guarded } from './host/guarded.ts';
import { followModels } from './host/models.ts';
import { addPageStyles } from './host/mount.tsx';
import { followPage } from './host/page-state.ts';
import { followServer } from './live/state.ts';
import { followUpgrades } from './live/upgrades.ts';

const features: ((signal: AbortSignal) => void)[] = [
  addPageStyles,
  followPage,
  followModels,
  followServer,
  followUpgrades,
  stopIntent,
  autoSend,
  // Before the thinking chip, because a phone cuts off the end of their row.
  clawButton,
  thinkingChip,
  toolbarButton,
  takeControl,
  promptCards,
  cardLinks,
  slashCommands,
  sheets,
];

const REPLACED = 'claw-webui:replaced';

/** Takes over from any other copy of this script, until another takes over from this one. */
function start(): void {
  const running = new AbortController();
  dispatchEvent(new Event(REPLACED));
  addEventListener(REPLACED, () => running.abort(), { once: true });
  for (const feature of features) guarded(feature)(running.signal);
}

guarded(wrapFetch)();
start();
// Sent by `followUpgrades`.
addEventListener(import.meta.url, start);
