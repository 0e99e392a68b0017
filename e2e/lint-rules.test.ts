import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../bin/launcher/paths.js';

const RESTRICTED = 'noRestrictedImports';
const passing = (path: string, name = 'thing') => `import { ${name} } from '${path}';\nexport const used = ${name};`;
const typed = (path: string) => `import type { Thing } from '${path}';\nexport type Used = Thing;`;

/** A file, its text, and the rule that it breaks. */
const cases: [string, string, string?][] = [
  ['server/reply/a.ts', passing('../log.ts'), RESTRICTED],
  ['server/reply/b.ts', typed('../gateway/rows.ts'), RESTRICTED],
  ['server/reply/c.ts', passing('./testing/runs.ts'), RESTRICTED],
  ['server/reply/d.ts', passing('./fold.ts')],
  ['server/gateway/a.ts', typed('../openwebui/names.ts'), RESTRICTED],
  ['server/gateway/b.ts', passing('../chats/testing/world.ts'), RESTRICTED],
  ['server/gateway/c.ts', passing('../reply/fold.ts')],
  ['server/openwebui/a.ts', passing('../gateway/link.ts'), RESTRICTED],
  ['server/openwebui/b.ts', passing('@openclaw/gateway-client'), RESTRICTED],
  ['server/openwebui/c.ts', passing('./testing/output.ts'), RESTRICTED],
  ['server/chats/a.ts', passing('../../e2e/support/model.ts'), RESTRICTED],
  ['server/chats/b.ts', passing('../../extension/ui/format.ts'), RESTRICTED],
  ['server/chats/a.test.ts', passing('./testing/world.ts')],
  ['bin/a.js', passing('../e2e/stack/stack.ts'), RESTRICTED],
  ['extension/ui/a.ts', typed('../../server/status/views.ts'), RESTRICTED],
  ['extension/ui/b.ts', passing('../../server/routes/live-messages.ts'), RESTRICTED],
  ['extension/ui/c.ts', passing('../../e2e/support/model.ts'), RESTRICTED],
  ['extension/ui/d.ts', typed('../../server/routes/live-messages.ts')],
  ['server/egg.ts', passing('./hen.ts', 'hen').replace('used', 'egg'), 'noImportCycles'],
  ['server/hen.ts', passing('./egg.ts', 'egg').replace('used', 'hen'), 'noImportCycles'],
  ['server/bare.ts', passing('./egg', 'egg'), 'useImportExtensions'],
  ['server/any.ts', 'export type Loose = any;', 'noExplicitAny'],
  [
    'server/property.test.ts',
    "import * as fc from 'fast-check';\nfc.assert(fc.property(fc.nat(), (number) => number >= 0));",
    'noFloatingPromises',
  ],
  ['e2e/sleep.spec.ts', 'await page.waitForTimeout(100);', 'noPlaywrightWaitForTimeout'],
  ['e2e/hasty.spec.ts', "expect(page.locator('a')).toBeVisible();", 'noPlaywrightMissingAwait'],
];

const project = mkdtempSync(join(tmpdir(), 'claw-lint-'));
let found: { category: string; location: { path: string } }[] = [];

beforeAll(() => {
  for (const name of ['biome.json', 'package.json', 'node_modules/fast-check'])
    cpSync(join(root, name), join(project, name), { recursive: true });
  for (const [file, text] of cases) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), `${text}\n`);
  }
  const args = ['lint', '--vcs-enabled=false', '--reporter=json', '--max-diagnostics=none'];
  const { stdout } = spawnSync(join(root, 'node_modules/.bin/biome'), args, { cwd: project, encoding: 'utf8' });
  found = JSON.parse(stdout).diagnostics;
}, 60_000);

afterAll(() => rmSync(project, { recursive: true }));

test.each(cases.map(([file, , rule]) => ({ file, rules: rule ? [rule] : [] })))(
  'in $file the linter finds $rules',
  ({ file, rules }) => {
    const broken = found.filter(({ location }) => location.path === file);
    expect(broken.map(({ category }) => category.split('/').at(-1))).toEqual(rules);
  },
);
