// Date functions that give a wrong answer rather than fail, where the mistake shows in the call.
import { functionNamedBy } from '../catalog.ts';
import { orElse, problem, type Problem } from '../errors.ts';
import { parseDuration } from '../go/duration.ts';
import { stringOf, type Node } from '../syntax/tree.ts';
import type { Kind } from './types.ts';

/** For each function, the position of each argument that it doesn't question. */
const UNQUESTIONED: ReadonlyMap<string, { layout?: number; time?: number; shift?: number; seconds?: number }> = new Map(
  Object.entries({
    'sprig.date': { layout: 0, time: 1 },
    'sprig.dateInZone': { layout: 0, time: 1 },
    'sprig.date_in_zone': { layout: 0, time: 1 },
    'sprig.htmlDate': { time: 0 },
    'sprig.htmlDateInZone': { time: 0 },
    'sprig.ago': { time: 0 },
    'sprig.toDate': { layout: 0 },
    'sprig.dateModify': { shift: 0 },
    'sprig.date_modify': { shift: 0 },
    'sprig.duration': { seconds: 0 },
    Format: { layout: 0 },
  }),
);

const FOREIGN_LAYOUT = /yyyy|YYYY|\b(?:MM|[dD]{2}|HH)\b|%[YmdHMS]/;

export function findSilentDateFault(node: Node, kindOf: (node: Node) => Kind): Problem | undefined {
  if (node.kind !== 'call') return undefined;
  const { callee, args } = node;
  const name = functionNamedBy(callee)?.label ?? (callee.kind === 'member' ? stringOf(callee.key) : undefined);
  const positions = UNQUESTIONED.get(name ?? '');
  if (!positions) return undefined;
  const [layout, time, shift, seconds] = [positions.layout, positions.time, positions.shift, positions.seconds].map(
    (at) => (at === undefined ? undefined : args[at]),
  );
  if (layout && FOREIGN_LAYOUT.test(stringOf(layout) ?? '')) {
    const hint = "a layout is Go's reference time, written the way that you want: '2006-01-02 15:04:05'";
    return problem('warning', layout, 'these letters stand for nothing in a layout', hint);
  }
  if (time && ['string', 'float'].includes(kindOf(time))) {
    const message = `given a ${kindOf(time)}, ${name} uses the current time instead`;
    return problem('warning', time, message, 'read a date with date(…), or Unix seconds with int(…)');
  }
  if (shift && !isDuration(stringOf(shift) ?? '0')) {
    const hint = "write one like '-24h' or '1h30m'; the largest unit is h";
    return problem('warning', shift, `this is not a duration, so ${name} changes nothing`, hint);
  }
  if (seconds?.kind !== 'literal' || typeof seconds.value === 'string') return undefined;
  return problem('warning', seconds, `given a plain number, ${name} is always 0s`, 'put it in quotes');
}

function isDuration(text: string): boolean {
  return orElse(
    () => Boolean(parseDuration(text)),
    () => false,
  );
}
