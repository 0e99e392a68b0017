import { clawOf } from './status/claw-page.ts';
import { poll, test } from './support/index.ts';

test('an idle page script has no timer running, also after its dialog was open', async ({ chat, page }) => {
  await page.addInitScript(() => {
    const running = new Set<number>();
    const { setTimeout, setInterval, clearTimeout } = window;
    const noted = (id: number) => {
      if (new Error().stack?.includes('/claw/')) running.add(id);
      return id;
    };
    const clear = (id: number) => {
      running.delete(id);
      clearTimeout(id);
    };
    Object.assign(window, { running, clearTimeout: clear, clearInterval: clear });
    Object.assign(window, {
      setInterval: (callback: () => void, delay: number) => noted(setInterval(callback, delay)),
      setTimeout(callback: () => void, delay: number) {
        const id = noted(setTimeout(callback, delay));
        setTimeout(() => running.delete(id), delay);
        return id;
      },
    });
  });
  const claw = clawOf(chat);
  await chat.open();
  await chat.ask('Hello');
  await claw.open();
  await claw.close();
  await poll(() => page.evaluate('running.size')).toBe(0);
});
