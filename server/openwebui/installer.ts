import { type AdminApi, Refusal, type StoredFunction } from './admin-api.ts';
import { FUNCTIONS, type FunctionSet, MARKER } from './function-source.ts';
import { PIPE_ID } from './names.ts';

export type Removed = { functions: number; models: number; prompts: number };

const isOurs = (stored: StoredFunction): boolean => stored.meta.manifest?.[MARKER] !== undefined;

/** The functions that have one of our ids, whoever wrote them. */
async function functionsInOurPlace(admin: AdminApi): Promise<StoredFunction[]> {
  return (await admin.functions()).filter((stored) => FUNCTIONS.some(({ id }) => id === stored.id));
}

/** Why we cannot install, if someone else's function has one of our ids. */
function clashAmong(stored: StoredFunction[]): string | undefined {
  const foreign = stored.find((candidate) => !isOurs(candidate));
  return (
    foreign &&
    `Open WebUI already has a function with the id "${foreign.id}" (${foreign.name}) that claw-webui did not write. Nothing was changed. Export it and note its valves if you want to keep them, delete it in Admin Panel > Functions, and start again.`
  );
}

/** Creates or updates both functions and switches them on. Their valves stay. */
export async function install(admin: AdminApi, { functions }: FunctionSet): Promise<void> {
  const existing = await functionsInOurPlace(admin);
  const clash = clashAmong(existing);
  if (clash) throw new Error(clash);
  try {
    for (const source of functions) {
      const exists = existing.some(({ id }) => id === source.id);
      await admin.switchFunction(await admin.saveFunction(source, exists), true);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Error(
      `Open WebUI did not accept our functions: ${error.message}\nIt must be version 0.12.0 or later, with ENABLE_PLUGINS and ENABLE_FUNCTIONS left on. If it is newer than this claw-webui, update claw-webui. Its log has the details.`,
    );
  }
}

export async function uninstall(admin: AdminApi): Promise<Removed> {
  const existing = await functionsInOurPlace(admin);
  const functions = existing.filter(isOurs);
  // Deleting alone would leave the host function's routes mounted, and a running server could add rows again.
  for (const stored of functions) await admin.switchFunction(stored, false);

  const pipeIsForeign = existing.some((stored) => stored.id === PIPE_ID && !isOurs(stored));
  const rows = pipeIsForeign ? [] : await admin.modelRows();
  // A row with a base model is someone's preset.
  const models = rows.filter((row) => row.id.startsWith(`${PIPE_ID}.`) && !row.base_model_id);
  for (const { id } of models) await admin.deleteModelRow(id);

  const prompts = (await admin.promptsTagged(PIPE_ID)).filter(({ meta }) => meta?.claw === true);
  for (const { id } of prompts) await admin.deletePrompt(id);

  for (const { id } of functions) await admin.deleteFunction(id);
  return { functions: functions.length, models: models.length, prompts: prompts.length };
}
