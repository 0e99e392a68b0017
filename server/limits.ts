/** What one request, tab or chat may ask of the server. docs/security.md lists them. */
export const LIMITS = {
  requestMegabytes: 200,
  queuedMessages: 20,
  socketsPerUser: 64,
  /** Room for the longest message to a sub-agent, however it is escaped. */
  frameMegabytes: 1,
  watches: 32,
  messagesAtOnce: 200,
  messagesPerSecond: 50,
  /** What may wait for a tab that does not read. */
  unreadMegabytes: 16,
};

export const MEGABYTE = 2 ** 20;
