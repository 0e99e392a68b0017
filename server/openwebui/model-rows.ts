import { z } from 'zod';
import avatar from './avatar.png?inline';
import type { Host } from './host.ts';
import { DEFAULT_MODEL_ID } from './names.ts';

/** The agent has its own tools, so Open WebUI is to add nothing to a message and offer no toggles. */
const CAPABILITIES = {
  vision: true,
  file_upload: true,
  citations: true,
  status_updates: true,
  file_context: false,
  builtin_tools: false,
  web_search: false,
  image_generation: false,
  code_interpreter: false,
  terminal: false,
  memory: false,
};

/**
 * A model without a row, or whose row grants nothing, is visible to admins only. A new row takes the access of
 * the default model's, if that is among `models`.
 */
export async function addModelRows(host: Host, models: { id: string; name: string }[]): Promise<void> {
  const meta = { profile_image_url: avatar, capabilities: CAPABILITIES };
  const rows = models.map(({ id, name }) => ({ id, name, meta }));
  await host.call('add_model_rows', { rows, access_from: DEFAULT_MODEL_ID }, z.unknown());
}
