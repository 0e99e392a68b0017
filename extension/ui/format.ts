// Numbers and times, in the browser's locale.

const numbers = new Map<string, Intl.NumberFormat>();

function number(value: number, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  const format = numbers.get(key) ?? new Intl.NumberFormat(undefined, options);
  numbers.set(key, format);
  return format.format(value);
}

export const whole = (value: number): string => number(value, { maximumFractionDigits: 0 });
export const percent = (share: number): string => number(share, { style: 'percent' });

/** `unit` is a currency's code, or a word such as "credits". */
export function amount(value: number, unit: string): string {
  if (!/^[A-Z]{3}$/.test(unit)) return `${number(value, { maximumFractionDigits: 2 })} ${unit}`.trim();
  const digits = value > 0 && value < 0.01 ? { minimumFractionDigits: 2, maximumFractionDigits: 4 } : {};
  return number(value, { style: 'currency', currency: unit, ...digits });
}

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** Its two largest units, such as "3m 20s". */
export function duration(milliseconds: number): string {
  let left = Math.max(Math.floor(milliseconds / 1000), 0);
  const largest = UNITS.findIndex(([, seconds]) => left >= seconds || seconds === 1);
  return UNITS.slice(largest, largest + 2)
    .map(([unit, seconds]) => {
      const count = Math.floor(left / seconds);
      left -= count * seconds;
      return number(count, { style: 'unit', unit, unitDisplay: 'narrow' });
    })
    .join(' ');
}

export const clock = (time: number): string => new Date(time).toLocaleTimeString();

/** The time alone for today, and with its date for any other day. */
export function moment(time: number): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], {
    hour: 'numeric',
    minute: '2-digit',
    ...(!today && { month: 'short', day: 'numeric' }),
  });
}
