import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { etag } from 'hono/etag';

const ENTRY = 'page.js';

/** The page script and its chunks. They are read once, so that a rebuild cannot change them under a running server. */
export function pageRoutes(folder: string = join(import.meta.dirname, '../extension')): Hono {
  const scripts = new Map(
    readdirSync(folder).map((name) => {
      const body = readFileSync(join(folder, name), 'utf8');
      const headers = {
        'Content-Type': 'text/javascript; charset=utf-8',
        // Every other name holds a hash of its content.
        'Cache-Control': name === ENTRY ? 'no-cache' : 'public, max-age=31536000, immutable',
        ETag: `"${createHash('sha256').update(body).digest('base64url')}"`,
      };
      return [name, { body, headers }];
    }),
  );
  return new Hono().get('/page/:name', etag(), (c) => {
    const script = scripts.get(c.req.param('name'));
    return script ? c.body(script.body, 200, script.headers) : c.notFound();
  });
}
