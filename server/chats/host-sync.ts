import { addModelRows } from '../openwebui/model-rows.ts';
import { isAgentEntry } from './catalog.ts';
import type { Chats } from './chats.ts';
import type { ChatContext } from './context.ts';
import type { CommandPrompts } from './extras/slash-commands.ts';

/** Gives the function that catches up with Open WebUI: its valves, our models and prompts there, and its deletions. */
export function hostSync(
  { host, hostRetry, valves, catalog }: ChatContext,
  chats: Pick<Chats, 'forgetDeleted'>,
  prompts: CommandPrompts,
): () => Promise<void> {
  async function sync(): Promise<void> {
    await valves.refresh(async () => (await host.hello()).valves);
    await catalog.refresh();
    const agents = catalog.models.filter(({ id }) => isAgentEntry(id));
    const models = catalog.models.filter(({ id }) => !isAgentEntry(id));
    await addModelRows(host, models);
    // Guests may share the default model's access, and a further agent is not for them.
    await addModelRows(host, agents);
    void chats.forgetDeleted();
    void prompts.check();
  }

  let syncing = Promise.resolve();
  return () => {
    hostRetry.hostIsBack();
    // One at a time, or two would add the same row.
    syncing = syncing.then(sync, sync);
    return syncing;
  };
}
