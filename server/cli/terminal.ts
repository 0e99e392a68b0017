import { styleText } from 'node:util';
import { pino } from 'pino';
import { type Log, reasonOf } from '../log.ts';

export type Question = {
  message: string;
  /** The answer when only Enter is pressed. */
  suggestion?: string;
  masked?: boolean;
  /** Throws, with the remedy, for an answer that will not do. */
  check?(answer: string): void;
};

type LogRecord = { level: number; time: number; msg?: string; [field: string]: unknown };

const EXIT_INTERRUPTED = 130;
const SHORTEST_SECRET = 8;

function describe({ level, time, msg = '', ...fields }: LogRecord): string {
  const label = level >= 50 ? styleText('red', 'Error: ') : level >= 40 ? styleText('yellow', 'Warning: ') : '';
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  // Text from an agent or a host must not steer the terminal.
  const plain = (msg + details.join('')).replace(/[^\P{Cc}\n\t]/gu, ' ').replaceAll('\n', '\n  ');
  return `${styleText('dim', new Date(time).toTimeString().slice(0, 8))} ${label}${plain}`;
}

/** All that the commands print and ask. No line shows a secret, or lands in the middle of a question. */
export class Terminal {
  readonly canAsk = process.stdin.isTTY === true && process.stdout.isTTY === true;
  readonly #secrets = new Set<string>();
  #heldLines: string[] | undefined;

  /** Keeps this value out of all later output. */
  conceal<Secret extends string | undefined>(secret: Secret): Secret {
    if (secret && secret.length >= SHORTEST_SECRET) this.#secrets.add(secret);
    return secret;
  }

  print(line: string): void {
    if (this.#heldLines) this.#heldLines.push(line);
    else console.log(this.#withoutSecrets(line));
  }

  printError(error: unknown): void {
    console.error(this.#withoutSecrets(reasonOf(error)));
  }

  log(level = 'info'): Log {
    const serializers = { err: reasonOf, error: reasonOf };
    return pino({ level, base: null, serializers }, { write: (line) => this.print(describe(JSON.parse(line))) });
  }

  async ask({ message, suggestion, masked, check }: Question): Promise<string> {
    function validate(answer = ''): string | undefined {
      try {
        check?.(answer || (suggestion ?? ''));
      } catch (error) {
        return reasonOf(error);
      }
    }
    // Most starts ask nothing.
    const { isCancel, password, text } = await import('@clack/prompts');
    const held: string[] = [];
    this.#heldLines = held;
    const answer = await (masked
      ? password({ message, validate })
      : text({ message, validate, placeholder: suggestion, defaultValue: suggestion }));
    this.#heldLines = undefined;
    for (const line of held) this.print(line);
    if (isCancel(answer)) process.exit(EXIT_INTERRUPTED);
    return answer ?? '';
  }

  async confirm(message: string, suggestion: 'yes' | 'no'): Promise<boolean> {
    return /^y(es)?$/i.test((await this.ask({ message: `${message} (yes or no)`, suggestion })).trim());
  }

  #withoutSecrets(line: string): string {
    return [...this.#secrets].reduce((shown, secret) => shown.replaceAll(secret, '[secret]'), line);
  }
}
