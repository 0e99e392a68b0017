import { GatewayClient } from '@openclaw/gateway-client';

export type GatewayAddress = { url: string; token: string };

/** One call as the Gateway's admin, on a connection of its own, so that a restart between two calls does not matter. */
export async function gatewayRequest<Result>(
  { url, token }: GatewayAddress,
  method: string,
  params: object = {},
): Promise<Result> {
  const connected = Promise.withResolvers<unknown>();
  const client = new GatewayClient({
    url,
    token,
    deviceIdentity: null,
    scopes: ['operator.admin', 'operator.read', 'operator.write', 'operator.approvals', 'operator.questions'],
    requestTimeoutMs: 90_000,
    onHelloOk: connected.resolve,
    onConnectError: connected.reject,
  });
  client.start();
  try {
    await connected.promise;
    return await client.request<Result>(method, params);
  } finally {
    client.stop();
  }
}
