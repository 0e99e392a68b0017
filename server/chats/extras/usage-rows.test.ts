import { expect, test } from 'vitest';
import { usageRows } from './usage-rows.ts';

const MINUTE = 60_000;
const goal = (status: string, tokensUsed?: number, tokenBudget?: number) => ({
  goal: { id: 'g', objective: 'Ship it', status, tokensUsed, tokenBudget },
});

test('the goal comes first, then each window that resets, then the summary', () => {
  const limits = [
    { label: '5h', usedPercent: 38.2, resetAt: 134 * MINUTE },
    { label: 'Week', usedPercent: 120, resetAt: 3001 * MINUTE },
    { label: 'Burst', usedPercent: 0, resetAt: MINUTE + 1 },
    { label: 'Past', usedPercent: 1, resetAt: 1 },
    { label: 'Credits', usedPercent: 1, resetAt: undefined },
  ];
  expect(usageRows({ used: 34_500, window: 1e6, limits, ...goal('active', 204, 50_000) }, MINUTE)).toEqual([
    '🎯 Pursuing goal (204/50k)',
    '⏱ 5h 62% left (resets in 2h13m)',
    '⏱ Week 0% left (resets in 2d2h)',
    '⏱ Burst 100% left (resets in 1m)',
    '🧠 35k/1.0m (3.5%) · ⏱ 5h 62% left',
  ]);
});

test.each([
  [{}, []],
  [{ window: 1000 }, []],
  [{ used: 500 }, ['🧠 500']],
  [goal('paused', 1200), ['🎯 Goal paused (1k)']],
  [goal('blocked'), ['🎯 Goal blocked']],
  [goal('usage_limited'), ['🎯 Goal hit a usage limit']],
  [goal('budget_limited', 60, 50), ['🎯 Goal unmet (60/50)']],
  [goal('complete'), ['🎯 Goal achieved']],
  [goal('shelved'), ['🎯 Goal shelved']],
])('%j gives %j', (standing, rows) => {
  expect(usageRows(standing, 0)).toEqual(rows);
});
