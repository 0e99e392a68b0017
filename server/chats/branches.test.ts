import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { SessionRow } from '../gateway/session-row.ts';
import { ChatStore } from '../store/chats.ts';
import { Database } from '../store/database.ts';
import { TurnStore } from '../store/turns.ts';
import { align } from './branches.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';
import type { Turn } from './turn.ts';

type Entry = { id: string; parent?: Entry; says: string[] };
type Tree = { entries: Entry[]; leaf?: Entry };

const pathOf = (entry: Entry | undefined): Entry[] => (entry ? [...pathOf(entry.parent), entry] : []);

/** The Gateway's sessions, with its rules: a rewind only along the active path, a switch only to another tip. */
class Gateway {
  readonly trees = new Map<string, Tree>();

  tree(key: string): Tree {
    const tree = this.trees.get(key) ?? { entries: [] };
    this.trees.set(key, tree);
    return tree;
  }

  append(key: string, id: string, says: string[]) {
    const tree = this.tree(key);
    tree.leaf = { id, parent: tree.leaf, says };
    tree.entries.push(tree.leaf);
  }

  describe = async (key: string) => (this.trees.has(key) ? ({ key, lastRunId: 'run' } as SessionRow) : undefined);

  tips = ({ entries }: Tree) => entries.filter((entry) => !entries.some(({ parent }) => parent === entry));

  activeLeaf = async (key: string) => this.tips(this.tree(key)).find((tip) => tip === this.tree(key).leaf)?.id;

  async rewind(key: string, id: string) {
    const entry = pathOf(this.tree(key).leaf).find((other) => other.id === id);
    if (!entry) throw new Error('message entry is not on the active path');
    this.tree(key).leaf = entry.parent;
  }

  async switchBranch(key: string, id: string) {
    const tree = this.tree(key);
    const tip = this.tips(tree).find((other) => other.id === id && other !== tree.leaf);
    if (!tip) throw new Error('entry is not a branch tip, or already active');
    tree.leaf = tip;
  }

  async fork(source: string, key: string) {
    const { leaf } = this.tree(source);
    this.trees.set(key, { entries: pathOf(leaf), leaf });
  }
}

/** A chat as Open WebUI keeps it. Ids of the user's messages start with `u`. */
class World {
  readonly gateway = new Gateway();
  readonly parents = new Map<string, string | null>();
  readonly database = new Database();
  readonly chatStore = new ChatStore(this.database);
  readonly turns = new TurnStore(this.database);
  chatId = 'chat0';
  origin: string | null = null;
  count = 0;

  readonly context = {
    chatStore: this.chatStore,
    turns: this.turns,
    sessions: this.gateway,
    messages: {
      origin: async () => this.origin,
      ancestors: async ({ messageId }: SavedReply) =>
        this.branch(messageId)
          .map((id) => ({ id, role: isUser(id) ? 'user' : 'assistant' }))
          .reverse(),
    },
  } as unknown as ChatContext;

  branch(id: string | null): string[] {
    return id ? [...this.branch(this.parents.get(id) ?? null), id] : [];
  }

  add(kind: 'u' | 'a', parent: string | null): string {
    const id = kind + ++this.count;
    this.parents.set(id, parent);
    return id;
  }

  keyOf = (side: number) => `agent:main:${this.chatId}-m${side}`;

  /** Answers a user's message, and checks what the agent then has. Says how many messages came as text. */
  async answer(question: string, side: number, arrives: boolean): Promise<number> {
    const { chatId, gateway, turns } = this;
    const follows = this.parents.get(question) ?? null;
    const messageId = this.add('a', question);
    const sessionKey = this.keyOf(side);
    const saved = { id: `run-${messageId}`, sessionKey, chatId, messageId, ownerId: 'me', userId: 'me', model: 'm' };
    this.chatStore.use(sessionKey, chatId, 'me', true);
    turns.add({ ...saved, userMessageId: question, aboveId: follows });

    const turn = { follows, text: question, history: [] } as unknown as Turn;
    const { unseen, outOfStep } = await align(
      this.context,
      saved as SavedReply,
      turn,
      await gateway.describe(sessionKey),
    );

    const visible = this.branch(follows);
    const recap = unseen ? visible.slice(visible.indexOf(visible.filter(isUser).at(-unseen) ?? visible[0] ?? '')) : [];
    const held = pathOf(gateway.trees.get(sessionKey)?.leaf).flatMap(({ says }) => says);
    expect({ context: [...held, ...recap], outOfStep }).toEqual({ context: visible, outOfStep: false });
    if (!arrives) return recap.length;
    gateway.append(sessionKey, `row-${messageId}`, [...recap, question]);
    turns.enter(sessionKey, saved.id, `row-${messageId}`);
    gateway.append(sessionKey, `leaf-${messageId}`, [messageId]);
    return recap.length;
  }

  /** With its children. Its grandchildren move up. */
  delete(id: string) {
    const parent = this.parents.get(id) ?? null;
    const gone = [id, ...[...this.parents].flatMap(([child, above]) => (above === id ? [child] : []))];
    for (const one of gone) this.parents.delete(one);
    for (const [other, above] of this.parents) if (above && gone.includes(above)) this.parents.set(other, parent);
    this.turns.outdate(this.chatId, id);
  }

  async play({ action, pick, side }: Step): Promise<number> {
    const ids = [...this.parents.keys()];
    const among = <Id>(choices: Id[]) => choices.at(-1 - (pick % choices.length));
    // Under any reply or at the top: that covers follow-ups, edits, and the arrows before either.
    const ask = () => this.add('u', among([null, ...ids.filter((id) => !isUser(id))]) ?? null);
    const question = among(ids.filter(isUser));
    const victim = among(ids);
    if (action === 'send' || action === 'fail') return this.answer(ask(), side, action === 'send');
    if (action === 'regenerate' && question) return this.answer(question, side, true);
    if (action === 'other model') this.add('a', (side && question) || ask());
    if (action === 'delete' && victim && this.canDelete(victim)) this.delete(victim);
    if (action === 'lose') this.gateway.trees.delete(this.keyOf(side));
    if (action === 'clone' && this.chatStore.sessionsOf(this.chatId).every(({ key }) => this.gateway.trees.has(key)))
      [this.origin, this.chatId] = [this.chatId, `chat${++this.count}`];
    return 0;
  }

  /** The page offers to delete a reply only when it has another version. */
  canDelete(id: string): boolean {
    return isUser(id) || [...this.parents.values()].filter((parent) => parent === this.parents.get(id)).length > 1;
  }
}

const isUser = (id: string) => id.startsWith('u');

type Step = { action: string; pick: number; side: number };

const stepsOf = (actions: string[], sides: number) =>
  fc.array(
    fc.record({
      action: fc.constantFrom(...actions),
      pick: fc.oneof(fc.constant(0), fc.nat(12)),
      side: fc.nat(sides - 1),
    }),
    { maxLength: 30, size: 'max' },
  );

test('edits, regenerations and switches are all served by moving the session', async () => {
  await fc.assert(
    fc.asyncProperty(stepsOf(['send', 'send', 'regenerate'], 1), async (steps) => {
      const world = new World();
      for (const step of steps) expect(await world.play(step)).toBe(0);
    }),
    { seed: 4, numRuns: 100 },
  );
});

test("whatever is done to a chat, the agent's context is the visible branch", async () => {
  const actions = ['send', 'send', 'send', 'regenerate', 'delete', 'fail', 'other model', 'lose', 'clone'];
  await fc.assert(
    fc.asyncProperty(stepsOf(actions, 2), async (steps) => {
      const world = new World();
      for (const step of steps) await world.play(step);
    }),
    { seed: 4, numRuns: 400 },
  );
});
