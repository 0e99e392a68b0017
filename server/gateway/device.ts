import { createHash, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import type { DeviceIdentity, GatewayClientHostDeps } from '@openclaw/gateway-client';

export type { DeviceIdentity };

function rawPublicKey(publicKeyPem: string): string {
  return createPublicKey(publicKeyPem).export({ format: 'jwk' }).x ?? '';
}

export function createDevice(): DeviceIdentity {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519', {
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  const deviceId = createHash('sha256').update(rawPublicKey(publicKey), 'base64url').digest('hex');
  return { deviceId, publicKeyPem: publicKey, privateKeyPem: privateKey };
}

export const deviceSigning: GatewayClientHostDeps = {
  signDevicePayload: (privateKeyPem, payload) => sign(null, Buffer.from(payload), privateKeyPem).toString('base64url'),
  publicKeyRawBase64UrlFromPem: rawPublicKey,
};
