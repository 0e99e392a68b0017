import { once } from 'node:events';
import { GatewayClientRequestError } from '@openclaw/gateway-client';
import { GatewayLink, type LinkOptions } from './link.ts';

/**
 * The connection on which guests' runs are started. To the Gateway, being an owner is a property of the connection.
 * It opens at its first use, so that a Gateway without guests is asked to pair only one device.
 */
export class GuestLink {
  readonly #link: GatewayLink;
  #firstOutcome: Promise<unknown> | undefined;

  constructor(options: LinkOptions) {
    this.#link = new GatewayLink({ ...options, writeOnly: true });
  }

  /** Throws the remedy unless it is connected. */
  async connect(): Promise<void> {
    if (!this.#firstOutcome) {
      this.#firstOutcome = once(this.#link, 'state');
      this.#link.start();
    }
    await this.#firstOutcome;
    const { state } = this.#link;
    if (state.up) return;
    const message = `The connection for guests is not up. ${state.fault.remedy}`;
    throw new GatewayClientRequestError({ code: 'UNAVAILABLE', message, retryable: state.fault.kind === 'down' });
  }

  readonly request: GatewayLink['request'] = async (...request) => {
    await this.connect();
    return this.#link.request(...request);
  };

  stop(): void {
    this.#firstOutcome ??= Promise.resolve();
    this.#link.stop();
  }
}
