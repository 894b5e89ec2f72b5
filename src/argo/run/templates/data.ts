import type { Data } from '../../../expr/variables.ts';
import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, spanOf } from '../../../manifests/index.ts';
import { errorMessage } from '../../../system/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { objectOf } from '../../model/raw-json.ts';
import { evaluate } from '../../references/resolve.ts';
import type { Bodies } from '../../schema/template.ts';
import type { Activation } from '../context.ts';
import { failed } from '../outcomes.ts';
import { locationOf } from '../storage/locations.ts';
import { inRepository } from '../storage/repository.ts';

/** Lists the keys under a location and transforms the list. Upstream starts a pod for this. */
export async function runData(
  scope: Scope,
  { run, template, bindings }: Activation,
  { source, transformation = [] }: Bodies['data'],
): Promise<NodeOutcome> {
  const location = locationOf(source.artifactPaths, bindings);
  if (!location)
    throw new DiagnosticError('missing-field', spanOf(source), '"artifactPaths" needs a location, such as "s3"');
  const searched = inRepository(location, { run, template, bindings });
  const keys = await scope.perform(
    'keys',
    ({ artifacts }, signal) => artifacts.list(searched, signal).catch(errorMessage),
    () => searched,
  );
  if (typeof keys === 'string') return failed(keys);
  let data: Data = keys;
  for (const { expression } of transformation) {
    if (expression)
      data = evaluate(expression, { ...bindings, data: { data } }, (compiled, variables): Data =>
        compiled.data(variables),
      );
  }
  return { phase: 'succeeded', result: { outputs: { result: jsonOf(data) } } };
}

function jsonOf(data: Data): string {
  if (typeof data === 'bigint') return String(data);
  if (typeof data !== 'object' || data === null) return JSON.stringify(data);
  if (Array.isArray(data)) return `[${data.map(jsonOf).join()}]`;
  return objectOf(Object.entries<Data>(data as Record<string, Data>).map(([key, value]) => [key, jsonOf(value)]));
}
