import { randomUUID } from 'node:crypto';
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import type { RequestFilter, Script } from './model/script.ts';
import { listen, loopback } from './ports.ts';
import type { StartOptions, StopSignal } from './service.ts';
import type { RelayName, ServiceName, Stack, StackInfo } from './stack.ts';

/** What the address file holds. */
export type StackAddress = StackInfo & { control: { url: string; token: string } };
export type Commands = ReturnType<typeof commandsOf>;

function commandsOf({ services, relays, model, serve, restore }: Stack) {
  return {
    serve,
    restore,
    start: (name: ServiceName, options: StartOptions) => services[name].start(options),
    ready: (name: ServiceName) => services[name].ready(),
    stop: (name: ServiceName, signal: StopSignal) => services[name].stop(signal),
    pid: (name: ServiceName) => services[name].pid,
    launch: (name: ServiceName) => services[name].launch,
    output: (name: ServiceName) => services[name].output(),
    relay: (name: RelayName, action: 'cut' | 'block' | 'unblock') => relays[name][action](),
    addScript: (script: Script) => model.add(script),
    reached: (script: string, gate: string) => model.gate(script, gate).reached.promise,
    release: (script: string, gate: string) => model.gate(script, gate).released.resolve(),
    requests: (filter: RequestFilter) => model.requests(filter),
  };
}

/** Lets tests in other processes drive the stack. It can start programs, so it needs a token even on loopback. */
export async function serveControl(stack: Stack): Promise<StackAddress> {
  const token = randomUUID();
  const app = new Hono().use(bearerAuth({ token })).onError((error, c) => c.text(error.message, 500));
  for (const [name, command] of Object.entries(commandsOf(stack))) {
    app.post(`/${name}`, async (c) => c.json({ result: await Reflect.apply(command, null, await c.req.json()) }));
  }
  const port = await listen(createAdaptorServer({ fetch: app.fetch }));
  return { ...stack.info, control: { url: `http://${loopback}:${port}`, token } };
}
