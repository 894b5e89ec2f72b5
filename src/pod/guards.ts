import { errorMessage, PlanError } from './errors.ts';
import type { Guard, Value } from './plan.ts';
import { resolveValue, resolveValues, type PodView } from './values.ts';

/** A guard with nothing left to resolve. */
export type PlainGuard =
  | { readonly input: string; readonly operator: 'in' | 'notin'; readonly values: readonly string[] }
  | { readonly cel: string };

export function resolveGuard(guard: Guard, view: PodView): PlainGuard {
  if ('cel' in guard) return { cel: resolveCel(guard.cel, view) };
  // What a guarded container would have written is in no list, so its skip can be passed on.
  if (guard.operator === 'in' && lacksOutput(guard.input, view)) return { input: '', operator: 'in', values: [] };
  return { ...guard, input: resolveValue(guard.input, view), values: resolveValues(guard.values, view) };
}

function resolveCel(cel: Value, view: PodView): string {
  if (typeof cel === 'string') return cel;
  const escaped = (part: (typeof cel)[number]) =>
    typeof part === 'object' && part.kind === 'output' ? escapeForCel(resolveValue([part], view)) : part;
  return resolveValue(cel.map(escaped), view);
}

/** For data that stands inside a string literal, which it must not be able to close. */
export function escapeForCel(text: string): string {
  return JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'");
}

function lacksOutput(value: Value, { ended }: PodView): boolean {
  return (typeof value === 'string' ? [] : value).some(
    (part) => typeof part === 'object' && part.kind === 'output' && ended.get(part.container)?.state === 'guarded',
  );
}

/** Rejects with a `PlanError` if any CEL expression gives no boolean, whatever the guards before it say. */
export async function guardsHold(guards: readonly PlainGuard[]): Promise<boolean> {
  let allHold = true;
  for (const guard of guards) {
    const holds =
      'cel' in guard ? await celHolds(guard.cel) : guard.values.includes(guard.input) === (guard.operator === 'in');
    allHold &&= holds;
  }
  return allHold;
}

async function celHolds(expression: string): Promise<boolean> {
  const { isCelError, run } = await import('@bufbuild/cel');
  const value = run(expression);
  if (typeof value === 'boolean') return value;
  const why = isCelError(value) ? `failed: ${(await celProblem(expression)) ?? value.message}` : 'is not true or false';
  throw new PlanError('config', `the CEL expression \`${expression}\` ${why}`);
}

/** What is wrong with a CEL expression whatever its string literals come to hold: its syntax, or a name in it. */
export async function celProblem(expression: string): Promise<string | undefined> {
  const { parse } = await import('@bufbuild/cel');
  try {
    const name = unboundName(parse(expression).expr, CEL_TYPES);
    return name === undefined ? undefined : `"${name}" is not defined; if it is text, put it in quotes`;
  } catch (error) {
    return errorMessage(error);
  }
}

const CEL_TYPES = ['bool', 'bytes', 'double', 'google', 'int', 'list', 'map', 'null_type', 'string', 'type', 'uint'];

type CelExpression = ReturnType<typeof import('@bufbuild/cel').parse>['expr'];

function unboundName(expression: CelExpression | undefined, bound: readonly string[]): string | undefined {
  const among = (children: readonly (CelExpression | undefined)[], names = bound): string | undefined =>
    children.map((child) => unboundName(child, names)).find((name) => name !== undefined);
  const node = expression?.exprKind;
  switch (node?.case) {
    case 'identExpr':
      return bound.includes(node.value.name) ? undefined : node.value.name;
    case 'selectExpr':
      return among([node.value.operand]);
    case 'callExpr':
      return among([node.value.target, ...node.value.args]);
    case 'listExpr':
      return among(node.value.elements);
    case 'structExpr':
      return among(
        node.value.entries.flatMap(({ keyKind, value }) =>
          keyKind.case === 'mapKey' ? [keyKind.value, value] : value,
        ),
      );
    case 'comprehensionExpr': {
      const { iterRange, loopStep, iterVar, accuVar } = node.value;
      return among([iterRange]) ?? among([loopStep], [...bound, iterVar, accuVar]);
    }
    default:
      return undefined;
  }
}
