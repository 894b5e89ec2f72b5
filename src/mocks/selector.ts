// How mocks and assertions name work: `deploy`, `build/compile`, `test-*`, `process[2]/load`.
import { callsIn, type Blueprint, type Call, type Callee, type Position, type Step } from '../dialect/index.ts';
import { didYouMean, nearest, type Report, type Text } from '../manifests/index.ts';
import { matchesWildcard } from '../text/index.ts';

interface Segment {
  readonly pattern: string;
  readonly item?: number;
}

export interface Selector {
  readonly written: Text;
  readonly segments: readonly Segment[];
}

export function selectorOf(written: Text, report: Report): Selector | undefined {
  const segments = written.value.split('/').flatMap((part) => {
    const [, pattern, item] = /^([^[\]]+)(?:\[(\d+)\])?$/.exec(part) ?? [];
    return pattern === undefined ? [] : { pattern, item: item === undefined ? undefined : Number(item) };
  });
  if (segments.length === written.value.split('/').length) return { written, segments };
  const hint = 'write a name such as deploy, build/compile, test-* or process[2]';
  report.error('invalid-name', written.span, `"${written.value}" can't name a task or a step`, hint);
  return undefined;
}

/** What a selector means in one blueprint. */
export interface Selection {
  /** From the outermost call that it names to the innermost. */
  readonly calls: readonly (Segment & { readonly by: 'call' | 'callee' })[];
  /** Set if it ends in a step. */
  readonly step?: string;
  readonly targets: readonly { readonly call: Call; readonly callee: Callee; readonly step?: Step }[];
}

export interface Miss {
  readonly message: string;
  readonly hint?: string;
  /** There is a name that it was likely meant to be. */
  readonly isSlip: boolean;
}

export type Target = Selection['targets'][number];

/** The names in a blueprint. */
export class Directory {
  readonly blueprint: Blueprint;
  readonly #everything: readonly Target[];

  constructor(blueprint: Blueprint) {
    this.blueprint = blueprint;
    this.#everything = this.#targetsOf(callsIn(blueprint));
  }

  /** Each name is a task's if any task has it, else a step's, else that of a Task or a template. */
  select({ segments }: Selector): Selection | Miss {
    const calls: Selection['calls'][number][] = [];
    let outer: readonly Target[] | undefined;
    for (const [index, segment] of segments.entries()) {
      const isLast = index === segments.length - 1;
      const has = (name: string | undefined) => name !== undefined && matchesWildcard(segment.pattern, name);
      // A Pipeline often has the name of one of its tasks, and the run as a whole is nothing to mock.
      const within = (outer ? this.#targetsOf(outer.flatMap(({ callee }) => callee.calls)) : this.#everything).filter(
        ({ call, callee }) => !(isLast && call === this.blueprint.roots[0] && callee.kind === 'group'),
      );
      const steps = (isLast && segment.item === undefined ? (outer ?? within) : []).flatMap((target) =>
        target.callee.steps.map((step) => ({ ...target, step })),
      );
      const byCall = within.filter(({ call }) => has(call.name));
      const byStep = byCall.length > 0 ? [] : steps.filter(({ step }) => has(step.name));
      if (byStep.length > 0) return { calls, step: segment.pattern, targets: byStep };
      outer = byCall.length > 0 ? byCall : within.filter(({ callee }) => has(callee.name));
      if (outer.length === 0) {
        const names = [...within.map(({ call }) => call.name), ...steps.map(({ step }) => step.name)];
        return missing(
          segments,
          index,
          names,
          within.flatMap(({ callee }) => callee.name ?? []),
        );
      }
      if (segment.item !== undefined && !outer.some(({ call }) => call.loop ?? call.name.includes('.')))
        return {
          message: `"${segment.pattern}" is no loop or matrix, so it has no item ${segment.item}`,
          isSlip: true,
        };
      calls.push({ ...segment, by: byCall.length > 0 ? 'call' : 'callee' });
    }
    return { calls, targets: outer ?? [] };
  }

  #targetsOf(calls: readonly Call[]): Target[] {
    const { candidates } = this.blueprint;
    return [...new Set(calls)].flatMap((call) =>
      [call.callee, ...(call.callee.kind === 'unknown' ? candidates : [])].map((callee) => ({ call, callee })),
    );
  }
}

function missing(segments: readonly Segment[], index: number, names: string[], others: string[]): Miss {
  const { pattern = '' } = segments[index] ?? {};
  // A run shows an item as `test-1` or `load(1:b)`.
  const [, loop = '', item] = /^(.+?)[-(](\d+)(?:[:)].*| \(.*)?$/s.exec(pattern) ?? [];
  const near = nearest(pattern, [...names, ...others]);
  const verb = pattern.includes('*') ? 'matches' : 'is named';
  const where = index === 0 ? '' : ` in "${segments[index - 1]?.pattern}"`;
  return {
    message: `no task or step${where} ${verb} "${pattern}"`,
    hint: names.includes(loop)
      ? `an item of "${loop}" is written ${loop}[${item}]`
      : (didYouMean(pattern, near === undefined ? new Set(names) : [near]) ?? '"windlass graph" shows the names'),
    isSlip: near !== undefined || names.includes(loop),
  };
}

/** Whether the calls that a selection names lead to this one. */
export function fits({ calls }: Selection, position: Position, { anyItem = false } = {}): boolean {
  let at: Position | undefined = position;
  for (const { pattern, item, by } of calls.toReversed()) {
    const name = by === 'call' ? at?.call.name : at?.callee.name;
    if (name === undefined || !matchesWildcard(pattern, name)) return false;
    if (!anyItem && item !== undefined && item !== at?.item) return false;
    at = at?.outer;
  }
  return true;
}
