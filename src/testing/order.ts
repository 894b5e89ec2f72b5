// Judges `order`. Mocks end at once, so one task often ends before another starts by luck alone, which must not pass.
import type { Blueprint, Call, Position } from '../dialect/index.ts';
import { withAllBelow } from '../kernel/index.ts';
import type { Directory, Selector } from '../mocks/index.ts';
import type { Failure } from './schema.ts';
import type { Occurrence, Transcript } from './transcript.ts';

interface Evidence {
  readonly transcript: Transcript;
  readonly directory: Directory;
  /** Plays the test again, with the pods of these nodes the slowest. Left out if a step is real, and must run once. */
  readonly replay?: (slowKeys: ReadonlySet<string>) => Promise<Transcript>;
}

export async function judgeOrder(chain: readonly Selector[], evidence: Evidence): Promise<Failure[]> {
  const { transcript, directory, replay } = evidence;
  const ranIn = (some: Transcript, selector: Selector) => {
    const selection = directory.select(selector);
    return ('message' in selection ? [] : some.find(selection).flat()).filter(({ wasSkipped }) => !wasSkipped);
  };
  const faultBetween = async (first: Selector, second: Selector) => {
    const [earlier, later] = [ranIn(transcript, first), ranIn(transcript, second)];
    const seen = overlapOf(earlier, later);
    if (seen) return `"${seen.early}" should start after "${seen.last}" has ended, but didn't wait for it`;
    if (!replay || isDeclared(earlier, later, transcript.blueprint)) return undefined;
    const again = await replay(new Set([...withAllBelow(earlier.map(({ node }) => node))].map(({ key }) => key)));
    const shown = overlapOf(ranIn(again, first), ranIn(again, second));
    return shown && `"${shown.early}" started after "${shown.last}" had ended, but nothing makes it wait for that`;
  };

  const failures: Failure[] = [];
  let previous: Selector | undefined;
  for (const selector of chain) {
    const { span, value: name } = selector.written;
    if (ranIn(transcript, selector).length === 0) {
      failures.push({ span, message: `"${name}" has a place in the order, but never ran` });
      continue;
    }
    const message = previous && (await faultBetween(previous, selector));
    if (message) failures.push({ span, message });
    previous = selector;
  }
  return failures;
}

/** The paths of one of the later that started too soon, and of the last of the earlier to end. */
function overlapOf(earlier: readonly Occurrence[], later: readonly Occurrence[]) {
  const [last] = earlier.toSorted((a, b) => b.endedAs - a.endedAs);
  const early = last && later.find(({ startedAs }) => startedAs < last.endedAs);
  return early && { early: early.path, last: last.path };
}

/** Whether the files plainly have one wait for the other. It only saves a replay. */
function isDeclared(earlier: readonly Occurrence[], later: readonly Occurrence[], { roots }: Blueprint): boolean {
  if (earlier.length !== 1 || later.length !== 1) return false;
  const [first, second] = [lineageOf(earlier[0]?.position), lineageOf(later[0]?.position)];
  const fork = first.findIndex(({ call, item }, at) => call !== second[at]?.call || item !== second[at].item);
  const [awaited, waiter] = [first[fork], second[fork]];
  // Steps of one pod.
  if (!awaited || !waiter) return true;
  return waitsFor(waiter.call, awaited.call, waiter.outer?.callee.calls ?? roots);
}

function lineageOf(position: Position | undefined): Position[] {
  const lineage: Position[] = [];
  for (let at = position; at; at = at.outer) lineage.push(at);
  return lineage.reverse();
}

function waitsFor(waiter: Call, awaited: Call, siblings: readonly Call[]): boolean {
  if (waiter.isFinal && !awaited.isFinal) return true;
  const byName = new Map(siblings.map((call) => [call.name, call]));
  const before = new Set(waiter.after.keys());
  for (const name of before) for (const other of byName.get(name)?.after.keys() ?? []) before.add(other);
  return before.has(awaited.name);
}
