import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { chatId as openChatId } from '../host/page-state.ts';
import { connection } from '../live/socket.ts';
import { chat, fault, page } from '../live/state.ts';
import { refreshedAt } from '../live/use-view.ts';
import { clock } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { ControlUiLink, Sheet } from '../ui/sheet.tsx';
import { BackgroundSection } from './background.tsx';
import { compact, compaction, forgetOutcome } from './compaction.ts';
import { ContextSection } from './context.tsx';
import { CostSection } from './cost.tsx';
import { LimitsSection } from './limits.tsx';
import { AgentsSection, SubagentsSection } from './subagents.tsx';
import { WaitingSection } from './waiting.tsx';

function CompactButton(): VNode | null {
  if (!page.value?.owner || !chat.value) return null;
  const running = compaction.value?.running === true;
  return (
    <button type="button" class="pill" aria-label="Compact" aria-disabled={running} onClick={compact}>
      {running && <Icon name="running" />}
      Compact
    </button>
  );
}

function Footer(): VNode {
  const up = connection.value === 'open' && !fault.value;
  const down = connection.value === 'open' ? 'Gateway not connected' : 'Connecting…';
  return (
    <p class="foot line muted">
      <span class={up ? 'link green' : 'link amber'}>{up ? 'Gateway connected' : down}</span>
      {openChatId.value && refreshedAt.value && <bdi>Updated {clock(refreshedAt.value)}</bdi>}
    </p>
  );
}

export function StatusDialog({ depth }: { depth: number }): VNode {
  const chatId = openChatId.value;
  useLayoutEffect(() => forgetOutcome, []);
  const guest = page.value?.owner === false;
  const tools = (
    <>
      <CompactButton />
      <ControlUiLink url={chat.value?.controlUiUrl} />
    </>
  );
  return (
    <Sheet title="Claw" depth={depth} tools={tools}>
      <div class="body">
        <WaitingSection />
        <ContextSection chatId={chatId} />
        {!guest && <LimitsSection chatId={chatId} />}
        <BackgroundSection chatId={chatId} />
        <SubagentsSection chatId={chatId} />
        <AgentsSection chatId={chatId} />
        {/* Last, so that the Gateway has the quick reads before its slow one. */}
        {!guest && <CostSection chatId={chatId} />}
      </div>
      <Footer />
    </Sheet>
  );
}
