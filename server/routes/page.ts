import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { etag } from 'hono/etag';

const ENTRY = 'page.js';
/** As in `extension/live/upgrades.ts`. */
const BUILD_PLACEHOLDER = '__CLAW_BUILD__';

const hashOf = (text: string): string => createHash('sha256').update(text).digest('base64url');

/** The page script and its chunks. They are read once, so that a rebuild cannot change them under a running server. */
export function pageRoutes(folder: string = join(import.meta.dirname, '../extension')): Hono {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  // The entry names each chunk by its hash, so its own speaks for them all.
  const build = hashOf(read(ENTRY)).slice(0, 12);
  const scripts = new Map(
    readdirSync(folder).map((name) => {
      const body = read(name).replace(BUILD_PLACEHOLDER, build);
      const headers = {
        'Content-Type': 'text/javascript; charset=utf-8',
        // Every other name holds a hash of its content.
        'Cache-Control': name === ENTRY ? 'no-cache' : 'public, max-age=31536000, immutable',
        ETag: `"${hashOf(body)}"`,
      };
      return [name, { body, headers }];
    }),
  );
  return new Hono()
    .get('/page/build', (c) => c.json(build, 200, { 'Cache-Control': 'no-store' }))
    .get('/page/:name', etag(), (c) => {
      const script = scripts.get(c.req.param('name').replace(`${build}/`, ''));
      return script ? c.body(script.body, 200, script.headers) : c.notFound();
    });
}
