type Item = { id: string; type: string; content?: { text: string }[] };
type Line = { type?: string; item?: Item; output_index?: number; delta?: string; response?: { output: Item[] } };

/** Folds stream lines as Open WebUI's server does (`utils/response.py`). */
export function foldLines(before: Item[], lines: object[]): Item[] {
  let output = structuredClone(before);
  for (const { type, item, output_index: index = 0, delta, response } of structuredClone(lines) as Line[]) {
    const known = output.findIndex(({ id }) => id === item?.id);
    const block = output[index]?.content?.[0];
    if (item) output.splice(known < 0 ? index : known, known < 0 ? 0 : 1, item);
    else if (type?.endsWith('.delta') && block) block.text += delta;
    else if (response?.output.length) output = response.output;
  }
  return output;
}

export const messageText = (output: Item[]): string =>
  output.flatMap((item) => (item.type === 'message' ? (item.content?.[0]?.text ?? []) : [])).join('\n\n');
