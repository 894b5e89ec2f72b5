// The variables that an expression reads, as far as its text tells.
import { ALL_VARIABLES, mayBeAbsent, type Access } from './accesses.ts';
import { spellPath, type Span } from './errors.ts';
import { stringOf } from './syntax/tree.ts';

export interface Read extends Span {
  /** The constant part of the name. It may stop at a map of variables, or run on into one variable's value. */
  readonly path: readonly string[];
  /** How many segments must exist. The rest may be absent. */
  readonly required: number;
  readonly guarded: boolean;
  /** Whether a computed key follows the path, as in `steps[name]`. */
  readonly dynamic: boolean;
  /** Set when a dash follows at once: the path that may have been meant, and how to write it. */
  readonly dashed?: { readonly path: readonly string[]; readonly hint: string } | undefined;
}

const DASHED_TAIL = /(?:-[\p{L}\p{Nd}_]+)+/uy;

/** Undefined for `$env` with no constant key, which could read anything. */
export function readOf(access: Access, source: string): Read | undefined {
  const segments = [access.root.name];
  let { end } = access.root;
  for (const step of access.steps) {
    const key = stringOf(step.key);
    if (key === undefined) break;
    segments.push(key);
    end = step.end;
  }
  const skipped = access.root.name === ALL_VARIABLES ? 1 : 0;
  const path = segments.slice(skipped);
  if (path.length === 0) return undefined;
  const firstOptional = path.findIndex((_, index) => mayBeAbsent(access, index + skipped));
  return {
    start: access.root.start,
    end,
    path,
    required: firstOptional < 0 ? path.length : firstOptional,
    guarded: firstOptional >= 0,
    dynamic: segments.length <= access.steps.length,
    dashed: dashedReading(path, source, end),
  };
}

function dashedReading(path: readonly string[], source: string, end: number): Read['dashed'] {
  DASHED_TAIL.lastIndex = end;
  const tail = DASHED_TAIL.exec(source)?.[0];
  if (tail === undefined || path.length < 2 || source[end - 1] === ']') return undefined;
  const meant = [...path.slice(0, -1), `${path.at(-1)}${tail}`];
  return { path: meant, hint: `write ${spellPath(meant)}` };
}
