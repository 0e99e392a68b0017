export type AnnouncedChild = { sessionKey: string; runId: string };

/** The run in which a parent hears of its sub-agents' results. */
export const isAnnouncement = (runId: string): boolean => runId.startsWith('announce:');

export function announcedChild(runId: string): AnnouncedChild | undefined {
  const [, sessionKey, childRunId] = /^announce:v1:(agent:[^:]+:[^:]+:[^:]+):([^:]+)/.exec(runId) ?? [];
  return sessionKey && childRunId ? { sessionKey, runId: childRunId } : undefined;
}
