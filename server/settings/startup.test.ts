import { expect, test } from 'vitest';
import { readStartupSettings } from './startup.ts';

test('reads settings as people type them', () => {
  expect(
    readStartupSettings({
      OWUI_API_KEY: ' Bearer abc.def\r',
      GATEWAY_TOKEN: '"quoted"',
      HOST: '[FD00::1]',
      PORT: ' 9000 ',
      SERVER_URL: ' ',
      ALLOW_NO_SIGN_IN: 'False',
      LOG_LEVEL: 'DEBUG',
    }),
  ).toEqual({
    OWUI_API_KEY: 'abc.def',
    GATEWAY_TOKEN: 'quoted',
    HOST: 'fd00::1',
    PORT: 9000,
    ALLOW_NO_SIGN_IN: false,
    LOG_LEVEL: 'debug',
  });
});

test.each([
  ['PORT', '0', 'Give a number from 1 to 65535'],
  ['PORT', '0x50', 'Give a number from 1 to 65535'],
  ['HOST', 'localhost:80', 'Give an IP address or a host name, with no port'],
  ['OWUI_API_KEY', 'two\nlines', 'Give the key alone, on one line'],
  ['ALLOW_NO_SIGN_IN', 'maybe', 'Give true or false'],
  [
    'GATEWAY_URL',
    'ws://me:hunter2@host',
    'Give an address such as ws://localhost:18789, with no user name or password in it',
  ],
])('%s=%j is refused by name, without its value', (name, value, remedy) => {
  expect(() => readStartupSettings({ [name]: value })).toThrow(new Error(`${name} is not valid. ${remedy}.`));
});

test('quotes and angle brackets around a value are dropped', () => {
  const typed = { OWUI_BASE_URL: '"localhost:3000/" ', GATEWAY_URL: '<ws://[::1]:7>', PORT: "' 8 '", HOST: '""' };
  expect(readStartupSettings(typed)).toEqual({
    OWUI_BASE_URL: 'http://localhost:3000',
    GATEWAY_URL: 'ws://[::1]:7',
    PORT: 8,
  });
});
