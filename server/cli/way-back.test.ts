import { expect, test } from 'vitest';
import { explainArrival, nearest } from './way-back.ts';

const networks = [
  { address: '192.168.1.5', cidr: '192.168.1.5/24' },
  { address: '172.17.0.1', cidr: '172.17.0.1/16' },
  { address: '100.64.0.7', cidr: '100.64.0.7/32' },
];

test.each([
  ['172.17.0.2', '172.17.0.1'],
  ['192.168.1.9', '192.168.1.5'],
  ['10.0.0.9', '192.168.1.5'],
])('an Open WebUI at %s that reaches every address is given %s', (from, address) => {
  const arrivals = networks.map(({ address }) => ({ name: address, at: address, from }));
  expect(nearest(arrivals, networks)?.name).toBe(address);
});

const SERVER_URL = 'http://host.docker.internal:7';

test.each([
  { setup: 'Docker on Linux', host: '127.0.0.1', at: '172.17.0.1', HOST: '172.17.0.1' },
  { setup: 'Docker Desktop', host: '127.0.0.1', at: '127.0.0.1', HOST: '127.0.0.1' },
  { setup: 'a server that listens everywhere', host: '0.0.0.0', at: '172.17.0.1', HOST: '0.0.0.0' },
])('$setup is offered HOST=$HOST', ({ host, at, HOST }) => {
  const arrival = { name: 'host.docker.internal', at, from: at };
  const { way, explanation } = explainArrival(arrival, { listen: { host, port: 7 }, serverUrl: 'http://127.0.0.1:7' });
  expect(way).toEqual({ HOST, SERVER_URL });
  expect(explanation.includes('listens on')).toBe(host !== HOST);
});

test('right settings that do not work point to the firewall', () => {
  const arrival = { name: 'host.docker.internal', at: '172.17.0.1', from: '172.17.0.2' };
  expect(explainArrival(arrival, { listen: { host: '172.17.0.1', port: 7 }, serverUrl: SERVER_URL })).toEqual({
    explanation: expect.stringContaining('allow port 7 in the firewall'),
  });
});
