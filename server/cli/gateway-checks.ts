import { once } from 'node:events';
import { GuestLink } from '../gateway/guest-link.ts';
import { GatewayLink } from '../gateway/link.ts';
import { storedDevice } from '../store/devices.ts';
import type { Setup } from './setup.ts';

/** A connection for one command, which has to stop it. Throws the remedy if the first attempt fails. */
export async function openLink(setup: Setup): Promise<GatewayLink> {
  const link = new GatewayLink({ ...(await setup.gateway()), device: storedDevice(setup.database, 'device') });
  const outcome = once(link, 'state');
  link.start();
  await outcome;
  const { state } = link;
  if (state.up) return link;
  link.stop();
  throw new Error(state.fault.remedy);
}

/** A Gateway on another machine has to pair this second device too. */
export async function checkGuestLink(setup: Setup): Promise<void> {
  const link = new GuestLink({ ...(await setup.gateway()), device: storedDevice(setup.database, 'guest-device') });
  await link.connect().finally(() => link.stop());
}
