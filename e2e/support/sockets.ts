import type { Page, WebSocketRoute } from '@playwright/test';

/** Control over a tab's socket to Open WebUI, which the browser's offline mode does not reach. Call it before opening. */
export async function socketSwitch(page: Page) {
  const open = new Set<WebSocketRoute>();
  let state: 'up' | 'deaf' | 'down' = 'up';
  await page.routeWebSocket(/socket\.io/, (socket) => {
    if (state === 'down') return socket.close();
    open.add(socket);
    socket.connectToServer().onMessage((message) => {
      if (state === 'up' || !String(message).includes('"events"')) socket.send(message);
    });
  });
  return {
    /** The socket stays connected, and events are lost. */
    deafen: () => {
      state = 'deaf';
    },
    disconnect: async () => {
      state = 'down';
      await Promise.all([...open].map((socket) => socket.close()));
      open.clear();
    },
    listen: () => {
      state = 'up';
    },
  };
}
