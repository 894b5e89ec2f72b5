// Settings that are written as text, since they may hold tags. The checker reads those that hold none.
import { parseDuration } from '../../dialect/index.ts';
import { DiagnosticError, didYouMean, type Span } from '../../manifests/index.ts';

export type Setting<T> = (text: string, span: Span) => T;

function invalid(text: string, span: Span, wanted: string, hint?: string): never {
  throw new DiagnosticError('invalid-value', span, `${JSON.stringify(text.slice(0, 80))} is not ${wanted}`, hint);
}

export const integer: Setting<number> = (text, span) =>
  /^[-+]?\d{1,15}$/.test(text) ? Number(text) : invalid(text, span, 'a whole number');

export const naturalNumber: Setting<number> = (text, span) =>
  /^\+?\d{1,15}$/.test(text) ? Number(text) : invalid(text, span, 'a whole number of zero or more');

export const durationMs: Setting<number> = (text, span) => {
  const hint = /^\d+$/.test(text) ? `give it a unit: "${text}s"` : 'write one like "90s", "10m" or "1h30m"';
  return parseDuration(text) ?? invalid(text, span, 'a duration', hint);
};

/** A duration in which a bare number means seconds. */
export const waitMs: Setting<number> = (text, span) =>
  /^\d+$/.test(text) ? Number(text) * 1000 : durationMs(text, span);

function choice<const T extends string>(noun: string, ...choices: readonly T[]): Setting<T> {
  return (text, span) => choices.find((each) => each === text) ?? invalid(text, span, noun, didYouMean(text, choices));
}

export const retryPolicy = choice('a retry policy', 'OnFailure', 'OnError', 'OnTransientError', 'Always');
export const resourceAction = choice('an action', 'get', 'create', 'apply', 'delete', 'replace', 'patch');
export const mergeStrategy = choice('a mergeStrategy', 'strategic', 'merge', 'json');

const VERB = /%([-+ 0#]*)(\d{0,3})(?:\.(\d{1,3}))?(.?)/g;
const RADIX: Readonly<Record<string, number>> = { d: 10, v: 10, x: 16, X: 16, o: 8, b: 2 };
const MARK: Readonly<Record<string, string>> = { x: '0x', X: '0X', o: '0', b: '0b' };

/** Go's `Sprintf` of one integer. */
export const numberFormat: Setting<(number: number) => string> = (format, span) => {
  const verbs = [...format.matchAll(VERB)].map(([, , , , verb = '']) => verb).filter((verb) => verb !== '%');
  if (verbs.length !== 1 || !(verbs.join() in RADIX)) {
    invalid(format, span, 'a format for one number', 'give it one verb, such as %d, %02d or %x');
  }
  return (number) =>
    format.replace(VERB, (_, flags: string, width: string, precision: string | undefined, verb: string) => {
      if (verb === '%') return '%';
      const plain = Math.abs(number)
        .toString(RADIX[verb])
        .padStart(Number(precision ?? 0), '0');
      const digits = verb === 'X' ? plain.toUpperCase() : plain;
      const sign = number < 0 ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
      const lead = sign + (flags.includes('#') ? (MARK[verb] ?? '') : '');
      if (flags.includes('-')) return (lead + digits).padEnd(Number(width));
      if (flags.includes('0') && !precision) return lead + digits.padStart(Number(width) - sign.length, '0');
      return (lead + digits).padStart(Number(width));
    });
};
