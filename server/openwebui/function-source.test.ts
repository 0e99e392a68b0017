import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { functionSet } from './function-source.ts';
import { inlineModules, pythonLiteral } from './function-source-python.ts';

const installation = { serverUrl: 'http://claw:1', secret: 'one' };
const { functions, fingerprint } = functionSet(installation);

const definedNames = (source: string) =>
  [...source.matchAll(/^(?:(?:async )?def (\w+)|class (\w+)|(\w+)(?::.*?)? = )/gm)].map((match) =>
    match.findLast(Boolean),
  );

test('inlines each module once, after those that it needs', () => {
  const modules = {
    top: 'import os\r\nfrom .left import (\r\n    a,\r\n    b as c,\r\n)\r\nfrom .right import *  # noqa\r\nTOP\r\n',
    left: 'from .base import x\nLEFT\n',
    right: 'from .base import x, y\nRIGHT\n',
    base: 'BASE\n',
    unused: 'UNUSED\n',
  };
  const lines = inlineModules('top', modules).split('\n');
  expect(lines.filter((line) => /^[^#]/.test(line))).toEqual(['BASE', 'LEFT', 'RIGHT', 'import os', 'c = b', 'TOP']);
});

test('writes values that Open WebUI does not rewrite', () => {
  expect(pythonLiteral([{ on: true }, 1, 'read "it"\nfrom config'])).toBe(
    String.raw`[{"on": True}, 1, "read \"it\"\nfrom\x20config"]`,
  );
});

test.each(functions)('$id works as one file', ({ content }) => {
  expect(content).not.toMatch(/^\s*from \./m);
  expect(content).not.toMatch(/from (utils|apps|main|config)/);
  // The modules share one namespace.
  expect(definedNames(content).filter((name, index, names) => names.indexOf(name) !== index)).toEqual([]);
  const declared = definedNames(readFileSync(new URL('functions/installed.py', import.meta.url), 'utf8'));
  expect(definedNames(content)).toEqual(expect.arrayContaining(declared));
});

test('the fingerprint changes with the address or the secret, and only then', () => {
  const others = [{}, { secret: 'two' }, { serverUrl: 'http://claw:2' }];
  const same = others.map((change) => functionSet({ ...installation, ...change }).fingerprint === fingerprint);
  expect(same).toEqual([true, false, false]);
});
