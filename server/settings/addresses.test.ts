import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { gatewayAddress, localAddress, owuiAddress, serverAddress } from './addresses.ts';

const seeded = { seed: 1, numRuns: 300 };

test.each([
  [' localhost:8080/ \r\n', 'http://localhost:8080'],
  ['HTTPS://Chat.Example.COM/c/1234?model=x#end', 'https://chat.example.com'],
  ['chat.example.com', 'https://chat.example.com'],
  ['chat.example.com:80', 'http://chat.example.com'],
  ['http://chat.example.com', 'http://chat.example.com'],
  ['nas.local', 'http://nas.local'],
  ['open-webui', 'http://open-webui'],
  ['192.168.1.5', 'http://192.168.1.5'],
  ['192.168.1.5:443', 'https://192.168.1.5'],
  ['[::1]:3000', 'http://[::1]:3000'],
  ['::1', 'http://[::1]'],
  ['http://fd00::5/', 'http://[fd00::5]'],
  ['http://0.0.0.0:8080', 'http://127.0.0.1:8080'],
  ['[::]:8080', 'http://[::1]:8080'],
])('Open WebUI at %j is %s', (typed, address) => {
  expect(owuiAddress(typed)).toBe(address);
});

test.each([
  ['localhost', 'ws://localhost:18789'],
  ['Gateway:19000/', 'ws://gateway:19000'],
  ['ws://127.0.0.1:19000', 'ws://127.0.0.1:19000'],
  ['fd00::5', 'ws://[fd00::5]:18789'],
  ['http://127.0.0.1:18789/#token=abc', 'ws://127.0.0.1:18789'],
  ['https://claw.example.com', 'wss://claw.example.com'],
  ['claw.example.com:443', 'wss://claw.example.com'],
  ['WSS://claw.example.com/Open/', 'wss://claw.example.com/Open'],
])('the Gateway at %j is %s', (typed, address) => {
  expect(gatewayAddress(typed)).toBe(address);
});

test.each([
  ['host.docker.internal/', 'http://host.docker.internal:18795'],
  ['box.tail1234.ts.net', 'http://box.tail1234.ts.net:18795'],
  ['fd00::5', 'http://[fd00::5]:18795'],
  ['172.17.0.1:7', 'http://172.17.0.1:7'],
  ['https://claw.example.com', 'https://claw.example.com'],
  ['example.com/claw/', 'https://example.com/claw'],
])('this server at %j is %s', (typed, address) => {
  expect(serverAddress(typed)).toBe(address);
});

test.each(['', '8080', ':8080', 'ftp://host', 'http://', 'http:/host', 'host:port', 'host:70000', 'a b', 'me:pw@host'])(
  '%j is no address',
  (typed) => {
    expect([owuiAddress(typed), serverAddress(typed), gatewayAddress(typed)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  },
);

test('spaces, case and trailing slashes change nothing', async () => {
  const host = fc.oneof(fc.domain(), fc.ipV4(), fc.constant('[fd00::a]'));
  const scheme = fc.constantFrom('', 'http://', 'https://', 'ws://', 'wss://');
  await fc.assert(
    fc.property(scheme, host, fc.integer({ min: 1, max: 65_535 }), (scheme, host, port) => {
      const plain = `${scheme}${host}:${port}`;
      for (const read of [owuiAddress, serverAddress, gatewayAddress]) {
        expect(read(plain)).toBeDefined();
        expect(read(`\t ${plain.toUpperCase()}// \r\n`)).toBe(read(plain));
      }
    }),
    seeded,
  );
});

test('any text is refused, or gives an address that reads as itself', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.webUrl()), (typed) => {
      for (const read of [owuiAddress, serverAddress, gatewayAddress]) {
        const address = read(typed);
        if (address !== undefined) expect(read(address)).toBe(address);
      }
    }),
    seeded,
  );
});

test.each([
  ['0.0.0.0', 'http://127.0.0.1:7'],
  ['::', 'http://[::1]:7'],
  ['claw', 'http://claw:7'],
])('a server listening on %s is found at %s', (host, address) => {
  expect(localAddress({ host, port: 7 })).toBe(address);
});
