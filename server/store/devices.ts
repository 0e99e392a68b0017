import { createDevice, type DeviceIdentity } from '../gateway/device.ts';
import type { Database } from './database.ts';
import { ensure, fact } from './facts.ts';

/** The Gateway grants scopes to a device, so each of our two connections has a key of its own. */
export const storedDevice = (database: Database, name: 'device' | 'guest-device'): DeviceIdentity =>
  ensure(fact<DeviceIdentity>(database, name), createDevice);
