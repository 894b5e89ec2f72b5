import { parseNanos } from '../../text/index.ts';
import { ValueError } from '../errors.ts';
import { Duration, wrap } from '../value.ts';
import { excerpt } from './strings.ts';

/** `time.ParseDuration`. */
export function parseDuration(text: string): Duration {
  const invalid = (reason: string) =>
    new ValueError(
      `${excerpt(text)} is not a duration${reason}`,
      'write it like "1h30m"; units are ns, us, ms, s, m, h',
    );
  const parsed = parseNanos(text);
  if (typeof parsed === 'bigint') {
    if (wrap(parsed) !== parsed) throw invalid(': the longest is about 292 years');
    return new Duration(parsed);
  }
  if (parsed.unit === undefined) throw invalid('');
  throw invalid(parsed.unit === '' ? ': the unit is missing' : `: there is no unit ${excerpt(parsed.unit)}`);
}
