import { expect, test } from 'vitest';
import { askedLevel } from './thinking.ts';

test.each([
  { chip: 'high', params: 'low', override: true, asked: 'high' },
  { chip: 'high', params: 'low', override: false, asked: 'low' },
  { chip: 'default', params: 'low', override: true, asked: 'low' },
  { chip: 'off', params: ' Default ', override: false, asked: 'off' },
  { chip: 'default', params: ' ', override: true, asked: undefined },
  { chip: undefined, params: undefined, override: true, asked: undefined },
])('chip $chip and params $params with override $override ask for $asked', ({ chip, params, override, asked }) => {
  expect(askedLevel({ chipThinking: chip, paramsThinking: params }, { override_advanced_params: override })).toBe(
    asked,
  );
});
