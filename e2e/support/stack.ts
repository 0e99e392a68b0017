import { readFileSync } from 'node:fs';
import type { Commands, StackAddress } from '../stack/control.ts';
import type { StartOptions, StopSignal } from '../stack/service.ts';
import type { RelayName, ServiceName } from '../stack/stack.ts';

export type Command = <Name extends keyof Commands>(
  name: Name,
  ...args: Parameters<Commands[Name]>
) => Promise<Awaited<ReturnType<Commands[Name]>>>;

export type StackHandle = ReturnType<typeof attachToStack>;

/** The running stack that `CLAW_STACK` names. */
export function attachToStack() {
  const { control, ...info }: StackAddress = JSON.parse(readFileSync(process.env.CLAW_STACK ?? '', 'utf8'));

  const command: Command = async (name, ...args) => {
    const response = await fetch(`${control.url}/${name}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${control.token}` },
      body: JSON.stringify(args),
    });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()).result;
  };

  const relay = (name: RelayName) => ({
    /** Drops the open connections, once. */
    cut: () => command('relay', name, 'cut'),
    /** Drops them, and every new one until `unblock`. */
    block: () => command('relay', name, 'block'),
    unblock: () => command('relay', name, 'unblock'),
  });

  return {
    ...info,
    command,
    /** `gateway` is between our server and the Gateway, and `server` between Open WebUI and our server. */
    relays: { gateway: relay('gateway'), server: relay('server') },
    /** Resolves once the process has ended. On SIGTERM the Gateway first finishes its runs. */
    stop: (name: ServiceName, signal: StopSignal = 'SIGTERM') => command('stop', name, signal),
    start: (name: ServiceName, options: StartOptions = {}) => command('start', name, options),
    ready: (name: ServiceName) => command('ready', name),
    pid: (name: ServiceName) => command('pid', name),
    /** What the service has printed since its last start. */
    output: (name: ServiceName) => command('output', name),
  };
}
