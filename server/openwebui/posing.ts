const WORD_JOINER = '\u2060';

/** The link title by which the page script knows a Take control link. */
export const TAKE_CONTROL_TITLE = 'claw-take-control';

/** That title, with Markdown's escapes, and the one that the script replaces it with. */
const BUTTON_TITLE = /claw\\?-(?=take\\?-control)|Take control (?=in a new tab)/g;
/** What makes a card of a `<details>`. Inside one Open WebUI decodes entities, which could spell anything. */
const CARD_MARK = /type="(?:tool_calls|reasoning|code_interpreter)"|&(?:#|lt|gt|amp|quot|\w{1,32};)/gi;

/** An agent's Markdown, in which nothing is drawn as a card or as our button. It reads the same. */
export function withoutPosing(text: string): string {
  const lastMark = text.includes('<details') ? ([...text.matchAll(CARD_MARK)].at(-1)?.index ?? 0) : 0;
  const cardless = text.slice(0, lastMark).replaceAll('<details', `<${WORD_JOINER}details`) + text.slice(lastMark);
  return cardless.replace(BUTTON_TITLE, `$&${WORD_JOINER}`);
}
