import { textsIn, type Text } from '../../manifests/index.ts';
import { ARTIFACTS_OUTPUT } from '../layout.ts';
import { CelGuard, type Guard } from '../schema/guards.ts';
import type { Step } from '../schema/step.ts';
import type { Bindings } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { resolverFor, resolveString, type PartsResolver } from '../variables/resolver.ts';

/** Evaluates every text of a step or sidecar as a run would, for the faults that this reports. */
export function checkContainerTexts(spec: Step, bindingsOf: (text?: Text) => Bindings): void {
  const at = bindingsOf();
  const { command = [], args = [], env = [], script, when, params: _params, results: _results, ref, ...rest } = spec;
  const resolve = resolverFor(bindingsOf);
  for (const word of [...command, ...args]) resolve.values(word);
  for (const { value } of env) if (value) resolve.value(value);
  for (const guard of when ?? []) checkGuard(guard, resolve);
  for (const { value } of ref?.params ?? []) expandValue(value, at);
  const plain = textsIn([rest, env.map(({ name, valueFrom }) => [name, valueFrom])]);
  for (const text of plain) resolveString(text, bindingsOf(text));

  const parts = script ? resolve.value(script) : [];
  if (
    script &&
    parts.some((part) => typeof part === 'object' && part.kind === 'output' && part.output !== ARTIFACTS_OUTPUT)
  ) {
    const hint = 'pass it to the script in "env" or "args"';
    const start = Math.max(0, script.value.search(/\$\(steps\.[^.]+\.results/));
    at.report.error(
      'misplaced-reference',
      script.spanOf(start, start + 8),
      "a script can't hold a step's result",
      hint,
    );
  }
}

export function checkGuard(guard: Guard, resolve: PartsResolver): void {
  resolve.value(guard instanceof CelGuard ? guard.cel : guard.input);
  for (const value of guard instanceof CelGuard ? [] : guard.values) resolve.values(value);
}
