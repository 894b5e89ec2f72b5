import { orFault } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError } from '../../../manifests/index.ts';
import type { NodeOutcome, OutputParameter, Outputs } from '../../model/journal.ts';
import type { Bindings } from '../../references/bindings.ts';
import { evaluate, resolveString } from '../../references/resolve.ts';
import type { Parameter } from '../../schema/values.ts';
import type { Activation } from '../context.ts';
import { catchingFaults } from '../outcomes.ts';
import { resolveArtifact } from '../storage/artifacts.ts';
import { withGlobals } from './globals.ts';

/** `found` is what the template's body gave for it. Undefined means that nothing did, not even a default. */
export function outputParameter(
  spec: Parameter,
  found: string | undefined,
  bindings: Bindings,
): OutputParameter | undefined {
  const written = spec.value ?? spec.valueFrom?.default;
  const value = found ?? (written && resolveString(written, bindings));
  if (value === undefined) return undefined;
  return {
    name: resolveString(spec.name, bindings),
    value,
    globalName: spec.globalName && resolveString(spec.globalName, bindings),
  };
}

/** The success of a steps or dag template, with the outputs that it takes from its calls. */
export async function succeedWithOutputs(
  scope: Scope,
  { run, template }: Activation,
  visible: Bindings,
  result: NodeOutcome['result'],
): Promise<NodeOutcome> {
  const { outputs, steps } = template;
  if (!outputs) return { phase: 'succeeded', result };
  const bindings = await withGlobals(scope, 'globals:outputs', run, visible, [outputs]);
  const outcome = await catchingFaults(() => {
    const parameters = outputs.parameters?.flatMap(
      (spec) => outputParameter(spec, pick(spec, bindings), bindings) ?? [],
    );
    const artifacts: Outputs['artifacts'] = outputs.artifacts?.flatMap((spec) => {
      // Upstream lets a steps template, though not a dag, hand on the lack of a skipped step's artifact.
      const artifact = resolveArtifact(spec, bindings, spec.optional === true || steps !== undefined, {
        run,
        template,
        bindings,
      });
      return artifact
        ? {
            ...artifact,
            name: resolveString(spec.name, bindings),
            globalName: spec.globalName && resolveString(spec.globalName, bindings),
          }
        : [];
    });
    return { phase: 'succeeded', result: { outputs: { parameters, artifacts } } };
  });
  return { ...outcome, result: { ...result, ...outcome.result } };
}

function pick({ valueFrom }: Parameter, bindings: Bindings): string | undefined {
  const { parameter, expression } = valueFrom ?? {};
  const value = orFault(() =>
    expression
      ? evaluate(expression, bindings, (compiled, variables) => compiled.format(variables))
      : parameter && resolveString(parameter, bindings),
  );
  if (!(value instanceof DiagnosticError)) return value;
  if (valueFrom?.default) return undefined;
  throw value;
}
