import { parseJson } from './json.ts';
import { distinct, type Option, openQuestion, type Question, questionsIn } from './questions.ts';
import { FENCE } from './shown-text.ts';

/** `secret`: it asks for something that must not be typed into a chat. */
export type Marked = Readonly<{ before: string; questions: readonly Question[]; secret: boolean }>;

const MARKERS = ['OpenClaw needs input:', 'Codex needs input:'];

const NUMBERED = /^\s*\d{1,2}[.)]\s+(\S.*)$/s;
const LONGEST_HEADER = 80;

const SEVERAL_TAG = /\(multi-?select\)/gi;
const SEVERAL = /\(multi-?select\)|select all that apply|בחירה מרובה|اختر كل ما ينطبق/i;
const YES_NO_TAG = /\((?:y\/n|yes\/no|כן\/לא|نعم\/لا)\)/i;
const CONFIRMING =
  /^(?:(?:should|shall|may|can) (?:i|we)|do you want|would you like|confirm|proceed|continue|approve|האם|هل)\s/i;
const ALTERNATIVES = /\s(?:or|או|أم|أو)\s/i;
const SECRET =
  /\b(?:secret|password|passphrase|passcode|credentials?|token|(?:api|access|private)[ _-]?key)\b|_(?:key|token|secret)\b|סיסמ[הא]|טוקן|מפתח api|كلمة (?:المرور|السر)|مفتاح api/i;
const YES_NO: Option[] = [
  { label: 'Yes', value: 'yes' },
  { label: 'No', value: 'no' },
];

/**
 * Splits an agent's text at the line with which it asks a question. Until the text is `complete`, the question and any
 * start of a marker are held back, so `before` only ever grows.
 */
export function splitAtMarker(text: string, complete: boolean): Marked {
  const [first, second] = markersIn(text);
  if (!first) return { before: complete ? text : withoutMarkerStart(text), questions: [], secret: false };
  const questions = complete ? parseQuestions(text.slice(first.end, second?.start).trim()) : [];
  const secret = questions.some(
    ({ header, text, options }) => options.length === 0 && SECRET.test(`${header} ${text}`),
  );
  return { before: text.slice(0, first.start).trimEnd(), questions, secret };
}

function withoutMarkerStart(text: string): string {
  const lineStart = text.lastIndexOf('\n') + 1;
  const line = text.slice(lineStart);
  return MARKERS.some((marker) => marker.startsWith(line)) ? text.slice(0, lineStart).trimEnd() : text.trimEnd();
}

function* markersIn(text: string): Generator<{ start: number; end: number }> {
  if (!MARKERS.some((marker) => text.includes(marker))) return;
  let start = 0;
  let fence: string | undefined;
  for (const line of text.split('\n')) {
    const marker = MARKERS.find((words) => line.startsWith(words));
    if (fence) fence = line.trimStart().startsWith(fence) ? undefined : fence;
    else if (marker) yield { start, end: start + marker.length };
    else fence = FENCE.exec(line)?.[1];
    start += line.length + 1;
  }
}

function parseQuestions(body: string): Question[] {
  if (body === '') return [];
  const listed = questionsIn(jsonIn(body));
  return listed.length > 0 ? listed : [proseQuestion(body)];
}

function jsonIn(body: string): unknown {
  return /^[{`~]/.test(body) && parseJson(body.slice(body.indexOf('{'), body.lastIndexOf('}') + 1));
}

function proseQuestion(body: string): Question {
  const lines = body.split(/\r?\n/).filter((line) => line.trim());
  const numbered = distinct(lines.flatMap(optionIn));
  const isChoice = numbered.length > 1;
  const [first = '', ...rest] = isChoice ? lines.filter((line) => !NUMBERED.test(line)) : lines;
  const headed = rest.length > 0 && first.length <= LONGEST_HEADER;
  const text = (headed ? rest : [first, ...rest]).join('\n').replace(SEVERAL_TAG, '').trim();
  const header = headed ? first.replace(SEVERAL_TAG, '').trim() : '';
  const confirms = YES_NO_TAG.test(body) || (CONFIRMING.test(text) && /[?؟]$/.test(text) && !ALTERNATIVES.test(text));
  const options = isChoice ? numbered : confirms ? YES_NO : [];
  return { ...openQuestion(text), header, options, multiple: isChoice && SEVERAL.test(body) };
}

function optionIn(line: string): Option[] {
  const [label, ...description] = NUMBERED.exec(line)?.[1]?.split(' - ') ?? [];
  return label ? [{ label: label.trim(), description: description.join(' - ').trim() || undefined }] : [];
}
