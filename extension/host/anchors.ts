// Where things are in Open WebUI 0.12.4's chat page. Labels are translated, so none is used.

const AVATAR = 'img.assistant-message-profile-image';
const MESSAGE = '[id^="message-"]';
const TOOL_CARD = '[id$="-tool-call"]';
const SEND_NOW = 'form button:has(path[d^="M4.5 10.5 12 3"])';
const COMMAND_ROW = '#suggestions-container .slash-command-row';

/** True for a keystroke in the composer and for most of a reply's stream, whose words fade in as spans. */
export function onlyAddsWords({ target, addedNodes }: MutationRecord): boolean {
  const element = target instanceof Element ? target : target.parentElement;
  if (element && !element.closest('#chat-input, #response-content-container')) return false;
  return [...addedNodes].every((node) => !(node instanceof Element) || node.localName === 'span');
}

export const composer = (): HTMLElement | null => document.getElementById('message-input-container');

export const chipsRow = (): Element | null | undefined =>
  document.getElementById('input-menu-button')?.closest('.justify-between')?.querySelector('.overflow-x-auto');

/** As the picker shows it: the first model's name, then " +1" for one more. */
export const pickerText = (): string =>
  document.getElementById('model-selector-model-button')?.textContent?.trim() ?? '';

export function modelOf(message: Element): string | undefined {
  // An id is put into the avatar's address unescaped.
  return /[?&]id=(.*?)(?:&lang=|$)/.exec(message.querySelector(AVATAR)?.getAttribute('src') ?? '')?.[1];
}

export const messageOf = (inside: Element): Element | null => inside.closest(MESSAGE);
export const messageIdOf = (message: Element): string => message.id.replace('message-', '');

export const replies = (): Element[] => [...document.querySelectorAll(AVATAR)].flatMap((img) => messageOf(img) ?? []);

/** A reply has one once it is done. */
export const copyButtons = (): Element[] => [...document.getElementsByClassName('copy-response-button')];

export const runningReplies = (): Element[] =>
  replies().filter((reply) => !reply.querySelector('.copy-response-button'));

/** The button of the oldest queued message, if that can be sent and has not failed before. */
export function nextSendNowButton(): HTMLButtonElement | undefined {
  const button = composer()?.parentElement?.querySelector<HTMLButtonElement>(SEND_NOW);
  const failed = button?.closest('.gap-2')?.querySelector('.text-red-500');
  return button && !button.disabled && !failed ? button : undefined;
}

export function isSendNowButton(target: Element): boolean {
  return target.closest(SEND_NOW) !== null && !composer()?.contains(target);
}

/** The card whose header was pressed. Its call's id is not in the page, so it is known by its name and position. */
export function toolCardAt(target: Element): { header: HTMLElement; name: string; position: number } | undefined {
  const header = target.closest<HTMLElement>(`${TOOL_CARD} > [role="button"]`);
  const card = header?.parentElement;
  const message = card && messageOf(card);
  if (!header || !message) return undefined;
  const nameOf = (other: Element): string => other.querySelector('[role="button"] span')?.textContent?.trim() ?? '';
  const name = nameOf(card);
  const namesakes = [...message.querySelectorAll(TOOL_CARD)].filter((other) => nameOf(other) === name);
  return { header, name, position: namesakes.indexOf(card) };
}

type Input = HTMLElement & { editor?: { commands: { clearContent(announce: boolean): void } } };

export const input = (): Input | null => document.getElementById('chat-input');
export const clearInput = (): void => input()?.editor?.commands.clearContent(true);

export const highlightedCommandRow = (): Element | null =>
  document.querySelector('#suggestions-container [data-selected="true"]');

/** In the `/` menu, Status is known by its icon, and Compact by having at most a ring for one. */
export function commandOfRow(inside: Element): string | undefined {
  const row = inside.closest(COMMAND_ROW);
  if (row?.querySelector('path[d="M12 14l4-4"]')) return '/status';
  return row && !row.querySelector('svg :not(circle)') ? '/compact' : undefined;
}
