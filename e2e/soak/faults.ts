import type { StackHandle } from '../support/stack.ts';

type Service = 'gateway' | 'owui' | 'server';
export type Fault = { name: string; cause(stack: StackHandle, outage: () => Promise<void>): Promise<void> };

const restart = (signal: 'SIGTERM' | 'SIGKILL', ...services: Service[]): Fault => ({
  name: `${signal} of ${services.join(' and ')}`,
  async cause(stack, outage) {
    await Promise.all(services.map((service) => stack.stop(service, signal)));
    await outage();
    await Promise.all(services.map((service) => stack.start(service)));
  },
});

const block = (...relays: ('gateway' | 'server')[]): Fault => ({
  name: `no connection to ${relays.join(' and ')}`,
  async cause(stack, outage) {
    await Promise.all(relays.map((relay) => stack.relays[relay].block()));
    await outage();
    await Promise.all(relays.map((relay) => stack.relays[relay].unblock()));
  },
});

const times = (count: number, fault: Fault): Fault[] => Array.from({ length: count }, () => fault);

/** Only two crash the Gateway, which stops recovering runs after a third. */
export const FAULTS: Fault[] = [
  ...times(5, block('gateway')),
  ...times(5, block('server')),
  ...times(2, block('gateway', 'server')),
  ...times(4, restart('SIGTERM', 'server')),
  ...times(5, restart('SIGKILL', 'server')),
  ...times(2, restart('SIGTERM', 'owui')),
  ...times(2, restart('SIGKILL', 'owui')),
  ...times(2, restart('SIGKILL', 'owui', 'server')),
  restart('SIGTERM', 'gateway'),
  restart('SIGKILL', 'gateway'),
  restart('SIGKILL', 'gateway', 'server'),
];
