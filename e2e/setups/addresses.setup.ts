import { READY } from '../cli/command.ts';
import { loopback } from '../stack/ports.ts';
import { expectMainJob } from './main-job.ts';
import { publish } from './namespace.ts';
import { test } from './site.ts';

test('all three links work over IPv6, with addresses as they are pasted', async ({
  stack,
  site,
  claw,
  chat,
  model,
}) => {
  const [owui, gateway] = [stack.owui.url, site.firstStart.GATEWAY_URL].map((url) => Number(new URL(url).port));
  for (const port of [owui, gateway]) site.keep(await publish(port, { at: '::1', from: loopback }));
  await stack.stop('server');
  const start = claw.run({
    ...site.firstStart,
    OWUI_BASE_URL: ` [::1]:${owui}/c/123 \r`,
    GATEWAY_URL: `"HTTP://[::1]:${gateway}/"`,
    HOST: '[::1]',
  });
  await start.shows(READY);
  await start.shows(`Listening on ::1, port ${site.firstStart.PORT}`);
  await expectMainJob(chat, model);
});
