import { expect, test } from 'vitest';
import { emptyReply } from '../../reply/reply.ts';
import { readValves } from '../../settings/valve-schema.ts';
import { LiveReply, type SavedReply } from '../live-reply.ts';
import { embedLiveView } from './live-view.ts';

const turn = { user: { id: 'u', email: 'u@example.com' } };

function embedsOf(name: string, args: object, saved: object = {}, valves: object = {}) {
  const live = new LiveReply(
    { chatId: 'c', messageId: 'm', turn, reply: emptyReply, ...saved } as SavedReply,
    () => {},
  );
  const current = readValves({ LIVE_VIEW_URL: 'https://view.example/{chat_id}/{message_id}', ...valves }).valves;
  embedLiveView({ current }, live);
  for (const id of ['1', '2']) live.apply({ type: 'tool-start', id, name, args });
  return live.reply.embeds;
}

const embedded = ['https://view.example/c/m'];

test.each([
  'openclaw browser open https://example.com',
  'cd app && DISPLAY=:1 /usr/bin/Chromium --headless &',
  'xvfb-run -a google-chrome-stable "https://example.com"',
  'npx -y playwright test',
  'uv run --with "playwright==1.50" shot.py',
  'uv run --quiet --with playwright shot.py',
  'sh -c "playwright codegen"',
  'chromium "about --help"',
])('%j is a launch', (command) => {
  expect(embedsOf('exec', { command })).toEqual(embedded);
});

test.each([
  'chromium --version',
  'openclaw browser --help',
  'which chromium',
  'chromedriver',
  'echo "playwright test"',
  'npx playwright install',
  'grep -r browser .',
  'git commit -m "fix; chromium crashed"',
  'cat > run.sh <<EOF\nchromium\nEOF',
])('%j is no launch', (command) => {
  expect(embedsOf('exec', { command })).toBeUndefined();
});

test('the name of a tool counts, and its other arguments do not', () => {
  expect(embedsOf('browser', {})).toEqual(embedded);
  expect(embedsOf('write', { path: 'browser', content: 'chromium' })).toBeUndefined();
});

test("an admin's own script is matched the same way", () => {
  const valves = { LIVE_VIEW_TOOLS: String.raw`surf\.sh` };
  expect(embedsOf('exec', { command: 'cd bin; ./surf.sh' }, {}, valves)).toEqual(embedded);
  expect(embedsOf('exec', { command: 'echo "surf.sh"' }, {}, valves)).toBeUndefined();
});

test.each([{ turn: undefined }, { chatId: 'temporary:x' }, { messageId: 'a&b=c' }])('%o gets no page', (saved) => {
  expect(embedsOf('browser', {}, saved)).toBeUndefined();
});
