import { z } from 'zod';
import {
  agentId,
  list,
  onOff,
  pattern,
  people,
  peopleWithAgents,
  text,
  webAddress,
  wholeNumber,
} from './valve-kinds.ts';

/** What Open WebUI's form holds for a valve. */
export type TypedValue = string | number | boolean;

const notes = z.registry<{ initial: TypedValue; description: string }>();

function valve<Schema extends z.ZodType>(kind: Schema, initial: TypedValue, description: string): Schema {
  const schema = kind.clone();
  notes.add(schema, { initial, description });
  return schema;
}

const BROWSER_LAUNCH = String.raw`^(?!.*\s--(help|version)\b)(browser$|(\S*/)?(openclaw\s+browser|chromium(-browser)?|(google-)?chrome(-stable)?|((npx|bunx|uvx|pnpm(\s+exec)?|yarn|python3?\s+-m)\s+(-\S+\s+)*)?playwright\s+(test|screenshot|open|codegen)|uv\s+run\s(.*\s)?--with[\s=]playwright\S*)(\s|$))`;

/** The source of the `Valves` type, the form in Open WebUI's admin panel and the table in docs/settings.md. */
const valvesSchema = z.object({
  AGENT_ID: valve(agentId, 'main', 'The OpenClaw agent that answers in chats.'),
  DEFAULT_MODEL: valve(
    text,
    '',
    "The model behind the Default entry, as provider/model. Empty: the agent's own default.",
  ),
  MAX_MODELS: valve(wholeNumber(1, 100), 30, "How many of the Gateway's models the picker lists, from 1 to 100."),
  OWNER_USERS: valve(
    people,
    '',
    "Who may use the agent with all its tools: user ids or emails, with commas between them. Empty: Open WebUI's admins.",
  ),
  GUEST_AGENT_ID: valve(
    agentId,
    'guest',
    'The agent for everyone who is not an owner. "claw-webui guests" creates it.',
  ),
  USER_AGENTS: valve(
    peopleWithAgents,
    '',
    'Gives users agents of their own: pairs of a user id or email and an agent, as in ada@example.com=ada, with commas between them.',
  ),
  AUTO_TITLE: valve(onOff, true, 'Name each chat after its first exchange, unless you have named it.'),
  TITLE_GEN_AGENT_ID: valve(
    agentId,
    'title-gen',
    'The agent that writes titles. If it does not exist, none are written.',
  ),
  SEND_STOP_ON_CANCEL: valve(onOff, true, "Stop ends the agent's run. Off: Stop only ends the reply on screen."),
  AUTO_SEND_WHILE_RUNNING: valve(
    onOff,
    true,
    "A message sent during a reply enters the chat at once. Off: it waits in Open WebUI's queue.",
  ),
  INTERRUPT_GRACE_SECONDS: valve(
    wholeNumber(0, 120),
    3,
    'In a client without the page script, a message this many seconds after a stop counts as Send now, and the run goes on. From 0 to 120.',
  ),
  COMPOSER_STATUS_BUTTON: valve(onOff, true, 'Show the Claw button in the composer.'),
  CONTROL_UI_URL: valve(
    webAddress.transform((address) => address.replace(/\/+$/, '')),
    '',
    "Where your browser opens OpenClaw's Control UI, with its base path. The dialog links to the chat's session there. Empty: no link.",
  ),
  LIVE_VIEW_URL: valve(
    webAddress,
    '',
    'A page of your own to embed in a reply that makes a matching tool call. {chat_id} and {message_id} are filled in. Empty: none.',
  ),
  LIVE_VIEW_TOOLS: valve(
    pattern('i'),
    BROWSER_LAUNCH,
    "Which tool calls embed that page: a regular expression, searched without regard to case in the tool's name and in each shell command from its command word on. The default matches a browser launch.",
  ),
  LIVE_VIEW_USERS: valve(
    people,
    '',
    'Who gets that page: user ids or emails, with commas between them. Empty: everyone but guests.',
  ),
  CONTROL_LINK_PATTERN: valve(
    pattern(),
    '',
    "A regular expression for an address in a tool's result. A match becomes a Take control link. Empty: none.",
  ),
  SYNC_SLASH_COMMANDS: valve(onOff, false, "List the Gateway's slash commands as prompts in the / menu."),
  SLASH_COMMANDS_EXCLUDE: valve(
    list.transform((commands) => commands.map((command) => command.replace(/^\/+/, ''))),
    'stop,new,reset,model,status,compact',
    'Commands to leave out of that menu, with commas between them.',
  ),
  PROMPT_PREFIX: valve(
    text.regex(/^\/?[\w-]*$/, 'Enter only letters, digits, _ and -').transform((prefix) => prefix.replace('/', '')),
    '',
    'Put before each command in that menu: with oc_, /help is listed as /oc_help.',
  ),
  SYNC_INTERVAL_MIN: valve(
    wholeNumber(1, 1440),
    30,
    "Minutes between checks of the Gateway's commands, from 1 to 1440.",
  ),
  MEDIA_DIR: valve(
    text,
    '',
    "A folder on this server's machine in which a bare MEDIA: file name is looked up, besides the agent's workspace. Empty: none.",
  ),
  override_advanced_params: valve(
    onOff,
    true,
    "The thinking chip wins when Reasoning Effort is also set in Open WebUI's Advanced Params.",
  ),
});

export type Valves = Readonly<z.output<typeof valvesSchema>>;

export const VALVE_NAMES = valvesSchema.keyof().options;

export const VALVE_FIELDS = VALVE_NAMES.map((name) => {
  const schema: z.ZodType = valvesSchema.shape[name];
  const note = notes.get(schema);
  if (!note) throw new Error(`Wrap ${name} in valve()`);
  return { name, schema, ...note };
});

type Reading = { valves: Valves; good: Record<string, unknown>; problems: string[] };

/** Reads the valves one by one. A missing one has its default, and a bad one its value in `lastGood`. */
export function readValves(raw: Record<string, unknown>, lastGood: Record<string, unknown> = {}): Reading {
  const good: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const { name, schema, initial } of VALVE_FIELDS) {
    const typed = raw[name] ?? initial;
    const remedy = schema.safeParse(typed).error?.issues[0]?.message;
    // A value that was good under an older version may no longer be.
    good[name] = [typed, lastGood[name], initial].find((value) => schema.safeParse(value).success);
    if (remedy !== undefined) {
      problems.push(`The valve ${name} is not valid, so its last good value applies. ${remedy}.`);
    }
  }
  return { valves: valvesSchema.parse(good), good, problems };
}
