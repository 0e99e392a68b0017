const VERSION_1 = `
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

  CREATE TABLE sessions (
    key TEXT PRIMARY KEY, chat_id TEXT NOT NULL, owner_id TEXT NOT NULL, saved INTEGER NOT NULL,
    model TEXT, read_until INTEGER, used_at INTEGER NOT NULL, head TEXT, guest INTEGER NOT NULL
  );
  CREATE INDEX sessions_by_chat ON sessions (chat_id, used_at);
  CREATE INDEX unsaved_sessions ON sessions (used_at) WHERE NOT saved;
  CREATE TABLE known_runs (
    session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, run_id TEXT NOT NULL,
    PRIMARY KEY (session_key, run_id)
  ) WITHOUT ROWID;
  CREATE TABLE discarded_sessions (key TEXT PRIMARY KEY);

  CREATE TABLE turns (
    session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL,
    message_id TEXT NOT NULL, user_message_id TEXT, above_id TEXT, model TEXT NOT NULL,
    standing TEXT NOT NULL DEFAULT 'outside', previous TEXT, entry_id TEXT, leaf_id TEXT,
    UNIQUE (session_key, id)
  );
  CREATE INDEX turns_in_order ON turns (session_key);
  CREATE INDEX turns_by_message ON turns (session_key, message_id);
  CREATE INDEX turns_by_above ON turns (session_key, above_id);
  CREATE INDEX turns_by_previous ON turns (session_key, previous);
  CREATE TABLE recapped (
    session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, turn_id TEXT NOT NULL, message_id TEXT NOT NULL,
    PRIMARY KEY (session_key, turn_id, message_id)
  ) WITHOUT ROWID;

  CREATE TABLE open_replies (
    id TEXT NOT NULL UNIQUE, session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    saved TEXT NOT NULL, closed_at INTEGER
  );
  CREATE INDEX open_replies_by_session ON open_replies (session_key);
  CREATE INDEX open_replies_by_closing ON open_replies (closed_at);

  CREATE TABLE openings (
    session_key TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, asked TEXT NOT NULL, answered TEXT NOT NULL
  ) WITHOUT ROWID;

  CREATE TABLE marks (
    session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, name TEXT NOT NULL, reply_id TEXT NOT NULL,
    PRIMARY KEY (session_key, name)
  ) WITHOUT ROWID;

  CREATE TABLE prompts (id TEXT NOT NULL UNIQUE, prompt TEXT NOT NULL);
  CREATE TABLE senders (
    session_key TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, user TEXT NOT NULL
  );

  CREATE TABLE chat_records (
    chat_id TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL,
    at REAL NOT NULL, written_at INTEGER NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (chat_id, kind, id));
  CREATE INDEX chat_records_by_id ON chat_records (kind, id);
`;

const VERSION_2 = `
  CREATE TABLE open_turns (reply_id TEXT PRIMARY KEY REFERENCES open_replies (id) ON DELETE CASCADE, turn TEXT NOT NULL);
`;

/** A store's version is the number of these that it has had. Add to the end, and never edit one that was released. */
export const MIGRATIONS: readonly string[] = [VERSION_1, VERSION_2];
