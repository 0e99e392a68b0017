import type { VNode } from 'preact';
import type { PermissionMode } from '../../server/routes/live-messages.ts';
import { page } from '../live/state.ts';
import { Problem, useAction } from '../ui/actions.tsx';

const MODES: Record<PermissionMode, string> = {
  default: "The agent's default",
  'read-only': 'Read only: no commands',
  guarded: 'Guarded: you approve commands',
  workspace: 'Workspace: a model reviews commands',
  full: 'Full: no limits',
};

export function Permissions({ chatId, mode = 'default' }: { chatId: string; mode: string | undefined }): VNode | null {
  const { run, busy, problem } = useAction();
  if (!page.value?.owner) return null;
  const choose = (chosen: string): void =>
    void run({ name: 'set-permissions', chatId, mode: chosen as PermissionMode });
  return (
    <>
      <label class="line permissions">
        <span class="muted">Permissions</span>
        <select value={mode} aria-disabled={busy} onChange={(event) => choose(event.currentTarget.value)}>
          {Object.entries(mode in MODES ? MODES : { ...MODES, [mode]: mode }).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <Problem text={problem} />
    </>
  );
}
