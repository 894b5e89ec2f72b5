import type { Frames, Value } from './bindings.ts';
import { FRAMES, VARIABLES, type Frame, type Variable } from './variables.ts';

const CALL = /<STEP>|<TASK>/;
const rootOf = (name: string) => name.split('.', 1).join();

const BY_ROOT = new Map<string, { readonly variable: Variable; readonly matcher: RegExp }[]>();
for (const variable of VARIABLES) {
  const source = variable.pattern
    .replaceAll('.', '\\.')
    .replace(CALL, '(?<call>[^.]+)')
    .replace('<NAME>', '(?<name>.+)');
  const root = rootOf(variable.pattern);
  BY_ROOT.set(root, [...(BY_ROOT.get(root) ?? []), { variable, matcher: new RegExp(`^${source}$`, 's') }]);
}

export function lookUp(frames: Frames, name: string): Value | undefined {
  for (const { variable, matcher } of BY_ROOT.get(rootOf(name)) ?? []) {
    const match = matcher.exec(name);
    const value = match ? variable.read(frames, match.groups?.call ?? '', match.groups?.name ?? '') : undefined;
    if (value !== undefined) return value;
  }
  return undefined;
}

/** The row of the table that a name is an instance of, with the call and the member that it names. */
export function variableOf(name: string) {
  for (const { variable, matcher } of BY_ROOT.get(rootOf(name)) ?? []) {
    const match = matcher.exec(name);
    if (match) return { variable, call: match.groups?.call, member: match.groups?.name };
  }
  return undefined;
}

/** The frame that a variable of this name is in, if that frame is out of scope here. */
export function missingFrame(frames: Frames, name: string): Frame | undefined {
  const frame = BY_ROOT.get(rootOf(name))?.find(({ matcher }) => matcher.test(name))?.variable.frame;
  return frame && frames[frame] === undefined ? frame : undefined;
}

export function isLate(frames: Frames, name: string): boolean {
  const frame = missingFrame(frames, name);
  return frame !== undefined && FRAMES[frame].late === true;
}

const LATE_FRAMES = (Object.keys(FRAMES) as Frame[]).filter((frame) => FRAMES[frame].late);

/** What was in scope where a tag was written, and the late frames of its receiver that weren't. */
export function receivedBy<T extends Frames>(written: T, receiver: Frames): T {
  const late = LATE_FRAMES.map((frame) => [frame, written[frame] ?? receiver[frame]]);
  return { ...written, ...(Object.fromEntries(late) as Frames) };
}

/** The segments that follow `prefix` in the names in scope. The cost of the first doesn't grow with the calls. */
export function* childrenOf(frames: Frames, prefix: string): Generator<string> {
  const seen = new Set<string>();
  const lead = prefix === '' ? '' : `${prefix}.`;
  const candidates = prefix === '' ? [...BY_ROOT.values()].flat() : (BY_ROOT.get(rootOf(prefix)) ?? []);
  for (const { variable } of candidates) {
    if (frames[variable.frame] === undefined) continue;
    for (const name of namesUnder(lead, variable, frames)) {
      const child = rootOf(name.slice(lead.length));
      if (!seen.has(child)) yield child;
      seen.add(child);
    }
  }
}

function* namesUnder(lead: string, variable: Variable, frames: Frames): Generator<string> {
  for (const call of callsUnder(lead, variable, frames)) {
    const [before = '', after] = variable.pattern.replace(CALL, () => call).split('<NAME>');
    if (!before.startsWith(lead) && (after === undefined || !lead.startsWith(before))) continue;
    for (const name of variable.names(frames, call)) {
      const full = before + name + (after ?? '');
      // A member of a family exists; reading it could be costly, or go round in a circle.
      if (full.startsWith(lead) && (after !== undefined || variable.read(frames, call, name) !== undefined)) yield full;
    }
  }
}

function callsUnder(lead: string, { frame }: Variable, frames: Frames): Iterable<string> {
  if (frame !== 'steps' && frame !== 'tasks') return [''];
  const [, call] = lead.split('.');
  return call ? [call] : (frames[frame]?.keys() ?? []);
}

export function hasChildren(frames: Frames, prefix: string): boolean {
  return !childrenOf(frames, prefix).next().done;
}
