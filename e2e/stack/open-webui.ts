import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, loopback } from './ports.ts';
import { answersOk, type Env, Service } from './service.ts';

export async function createOpenWebui(
  program: string,
  home: string,
  env: Env,
): Promise<{ service: Service; url: string }> {
  const port = await freePort();
  const url = `http://${loopback}:${port}`;
  const folders = { DATA_DIR: join(home, 'data'), STATIC_DIR: join(home, 'static') };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  const service = new Service({
    name: 'Open WebUI',
    home,
    command: () => [program, 'serve', '--host', loopback, '--port', String(port)],
    env: {
      ...folders,
      WEBUI_SECRET_KEY: randomBytes(32).toString('hex'),
      PYTHONUNBUFFERED: '1',
      // The rest keeps it off the network.
      OFFLINE_MODE: 'true',
      HF_HUB_OFFLINE: '1',
      ENABLE_OLLAMA_API: 'false',
      ENABLE_OPENAI_API: 'false',
      ENABLE_VERSION_UPDATE_CHECK: 'false',
      RAG_EMBEDDING_ENGINE: 'openai',
      BYPASS_EMBEDDING_AND_RETRIEVAL: 'true',
      ANONYMIZED_TELEMETRY: 'false',
      ...env,
    },
    isReady: () => answersOk(`${url}/health`),
  });
  return { service, url };
}
