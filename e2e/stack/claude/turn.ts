import { randomUUID } from 'node:crypto';
import { ask, type Model, textIn } from './ask.ts';
import type { Session, ToolUse } from './session.ts';
import { bash, callOpenClaw, type McpServer, type Outcome } from './tools.ts';

export type Setting = { session: Session; model: Model; mcp: McpServer | undefined };

const OPENCLAW_PREFIX = 'mcp__openclaw__';

/** Answers the session's last message, and then the result of each agent that was started in the background. */
export async function takeTurn({ session, model, mcp }: Setting): Promise<void> {
  const background = new Map<string, Promise<string>>();
  const reportBackground = (): void => {
    const tasks = [...background.keys()].map((task_id) => ({ task_id, task_type: 'local_agent' }));
    session.print({ type: 'system', subtype: 'background_tasks_changed', tasks });
  };

  async function use({ id, name, input }: ToolUse): Promise<Outcome> {
    if (mcp && name.startsWith(OPENCLAW_PREFIX)) return callOpenClaw(mcp, name.slice(OPENCLAW_PREFIX.length), input);
    if (name === 'Bash') return bash(String(input.command));
    if (name !== 'Agent') return { content: `No such tool available: ${name}`, is_error: true };
    const result = ask(model, [{ role: 'user', content: String(input.prompt) }], () => {}).then(({ blocks }) =>
      textIn(blocks),
    );
    if (!input.run_in_background) return { content: await result, is_error: false };
    background.set(id, result);
    reportBackground();
    return { content: 'Async agent launched successfully.', is_error: false };
  }

  async function answer(): Promise<void> {
    const stream = (event: object): void => session.print({ type: 'stream_event', event, parent_tool_use_id: null });
    const head = { id: `msg_${randomUUID()}`, role: 'assistant', model: model.id } as const;
    stream({ type: 'message_start', message: { ...head, content: [] } });
    const { blocks, usage } = await ask(model, session.messages, stream);
    const calls = blocks.filter((block) => block.type === 'tool_use');
    const stop_reason = calls.length > 0 ? 'tool_use' : 'end_turn';
    for (const block of blocks) session.add({ ...head, content: [block], stop_reason, usage });
    stream({ type: 'message_stop' });
    for (const call of calls)
      session.add({ role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, ...(await use(call)) }] });
    if (calls.length > 0) return answer();
    session.print({ type: 'result', subtype: 'success', is_error: false, result: textIn(blocks), usage });
  }

  await answer();
  for (const [id, result] of background) {
    const content = `<task-notification>\n<task-id>${id}</task-id>\n<result>${await result}</result>\n</task-notification>`;
    background.delete(id);
    reportBackground();
    session.add({ role: 'user', content }, { origin: { kind: 'task-notification' } });
    await answer();
  }
}
