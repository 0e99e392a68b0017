export type StatusDependencies = Record<
  'link' | 'sessions' | 'database' | 'valves' | 'chats' | 'catalog' | 'log',
  unknown
>;

export type Status = { close(): void };

export function createStatus(_dependencies: StatusDependencies): Status {
  return { close() {} };
}
