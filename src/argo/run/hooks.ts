import { orFault, outcomeOfFault } from '../../dialect/index.ts';
import { shielded, waitUntil, type Scope } from '../../kernel/index.ts';
import { DiagnosticError, type Span } from '../../manifests/index.ts';
import type { NodeInfo } from '../model/journal.ts';
import { extend, type NodeName } from '../model/node-name.ts';
import { argumentsOf, EXIT, labelOfHook, spanOfHook, type HookCall } from '../model/template.ts';
import type { Bindings } from '../references/bindings.ts';
import { holds } from '../references/resolve.ts';
import type { Boundary, Ended, OnStart } from './context.ts';
import { invoke, templateInfo } from './invoke.ts';
import { liveGlobals, withGlobals } from './values/globals.ts';

/** The moment after the node has ended. The others are its phases. */
const END = 'end';

/** A node that has hooks. They run as its siblings, since the exit hook starts only after it has ended. */
export interface Hooked {
  readonly hooks: ReadonlyMap<string, HookCall>;
  readonly segment: string;
  readonly label: string;
  readonly name: NodeName;
  readonly span: Span;
  readonly group?: number;
  /** What the hooks see while the node has this status, or once it has ended. */
  readonly bindingsAt: (moment: { readonly status: string } | { readonly ended: Ended }) => Bindings;
}

export interface HookedEnd {
  readonly ended: Ended | undefined;
  readonly exit?: Ended;
  /** A hook whose expression or arguments were wrong. A hook that merely fails changes nothing. */
  readonly fault?: Ended;
}

/** Runs a node, and each of its hooks at most once: as soon as its expression holds. */
export async function withHooks(
  scope: Scope,
  boundary: Boundary,
  hooked: Hooked,
  start: (onStart: OnStart) => Promise<Ended | undefined>,
): Promise<HookedEnd> {
  const fired = new Map<string, Promise<Ended | undefined>>();
  const running = new AbortController();
  const fireAt = (bindings: Bindings, moment: string) => {
    const until = moment === 'Running' ? running.signal : undefined;
    for (const [name, hook] of hooked.hooks) {
      if (name === EXIT) continue;
      const before = fired.get(name) ?? Promise.resolve(undefined);
      fired.set(
        name,
        before.then((ran) => ran ?? fire(scope, boundary, hooked, { name, hook, bindings, moment, until })),
      );
    }
  };
  const finish = async (ended: Ended): Promise<HookedEnd> => {
    running.abort({ cause: 'ended', message: 'the node has ended' });
    const bindings = hooked.bindingsAt({ ended });
    fireAt(bindings, END);
    const ran = await Promise.all(fired.values());
    const hook = hooked.hooks.get(EXIT);
    const exit =
      hook &&
      (await shielded(scope, (safe) => fire(safe, boundary, hooked, { name: EXIT, hook, bindings, moment: END })));
    return { ended, exit, fault: [...ran, exit].find((each) => each?.detail !== undefined) };
  };

  const ended = await start((phases) => phases.forEach((status) => fireAt(hooked.bindingsAt({ status }), status)));
  if (!ended || ended.phase === 'skipped') return { ended };
  if (!ended.stopped) return finish(ended);
  boundary.lingering.push(
    ended.stopped.then((last) => last && finish({ ...last, result: { ...last.result, ip: undefined } })),
  );
  return { ended };
}

interface Firing {
  readonly name: string;
  readonly hook: HookCall;
  readonly bindings: Bindings;
  readonly moment: string;
  /** Ends a moment that lasts. */
  readonly until?: AbortSignal;
}

async function fire(scope: Scope, boundary: Boundary, hooked: Hooked, firing: Firing): Promise<Ended | undefined> {
  const { name, hook } = firing;
  const suffix = `.${labelOfHook(name)}`;
  const [segment, label] = [hooked.segment + suffix, hooked.label + suffix];
  const info: NodeInfo = { hookOf: hooked.label, group: hooked.group };
  const bindings = await triggered(scope, boundary, hooked, segment, firing);
  if (!bindings) return undefined;
  if (bindings instanceof DiagnosticError) {
    const spec = { segment, name: label, kind: 'Skipped', info: { ...info, ...templateInfo(hook) } };
    return scope.node(spec, () => Promise.resolve(outcomeOfFault(bindings, {})));
  }
  const values = argumentsOf(name, hook);
  const isExitHandler = name === EXIT && boundary.depth === 0;
  return invoke(
    scope,
    { ...boundary, inHook: true },
    {
      segment,
      label,
      info,
      name: extend(hooked.name, suffix),
      caller: hook,
      supply: { values, bindings, span: spanOfHook(hook) ?? hooked.span },
      admit: () => !scope.interruption,
      isCleanUp: isExitHandler,
      tolerates: ({ detail }) => !isExitHandler && detail === undefined,
    },
  );
}

/** What the hook sees, if it fires now. The moment is journalled, so that after a resume it sees the same. */
async function triggered(
  scope: Scope,
  { run }: Boundary,
  hooked: Hooked,
  segment: string,
  { hook: { expression }, bindings, moment, until }: Firing,
): Promise<Bindings | DiagnosticError | undefined> {
  if (!expression) return bindings;
  const firedAt = scope.record.facts?.get(`fired:${segment}`);
  if (firedAt === END) return moment === END ? bindings : undefined;
  if (typeof firedAt === 'string') return hooked.bindingsAt({ status: firedAt });
  // Until the end, an expression may fail only because it reads an output that isn't there yet.
  const verdictOn = (seen: Bindings) => orFault(() => holds(expression, seen));
  const seenAt = until && liveGlobals(scope, run, bindings, expression);
  const verdict = seenAt
    ? await scope.under([scope.signal, until], (watching) =>
        waitUntil(watching, `held:${segment}`, (now) => verdictOn(seenAt(now)) === true),
      )
    : verdictOn(await withGlobals(scope, `globals:${segment}:${moment}`, run, bindings, [expression]));
  if (verdict instanceof DiagnosticError) return moment === END ? verdict : undefined;
  if (!verdict) return undefined;
  await scope.decide(`fired:${segment}`, () => moment);
  return bindings;
}
