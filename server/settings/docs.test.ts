import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { STARTUP_FIELDS } from './startup.ts';
import { type TypedValue, VALVE_FIELDS } from './valve-schema.ts';

const page = fileURLToPath(new URL('../../docs/settings.md', import.meta.url));

const code = (text: unknown) => `\`${text}\``;
const isLong = (value: TypedValue) => String(value).length > 50;

function table(head: string[], rows: string[][]) {
  const lines = [head, ...rows].map((cells) => cells.map((cell) => cell.replaceAll('|', '\\|')));
  const widths = head.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const rule = widths.map((width) => '-'.repeat(width));
  const row = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return lines.toSpliced(1, 0, rule).map(row).join('\n');
}

function shown(value: TypedValue) {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return value === '' ? 'empty' : isLong(value) ? 'below' : code(value);
}

const generated: Record<string, string> = {
  startup: table(
    ['Variable', 'Flag', 'Meaning'],
    STARTUP_FIELDS.map(({ name, flag, description }) => [code(name), code(flag), description]),
  ),
  valves: [
    table(
      ['Valve', 'Default', 'Meaning'],
      VALVE_FIELDS.map(({ name, initial, description }) => [code(name), shown(initial), description]),
    ),
    ...VALVE_FIELDS.filter(({ initial }) => isLong(initial)).map(
      ({ name, initial }) => `The default of ${code(name)}:\n\n\`\`\`\n${initial}\n\`\`\``,
    ),
  ].join('\n\n'),
};

test('the tables in docs/settings.md are current (update them with "npx vitest run settings/docs -u")', async () => {
  const current = readFileSync(page, 'utf8').replace(
    /(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs,
    (_block, start, name, end) => `${start}\n${generated[name]}\n${end}`,
  );
  for (const block of Object.values(generated)) expect(current).toContain(block);
  await expect(current).toMatchFileSnapshot(page);
});
