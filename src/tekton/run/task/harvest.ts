import { placeOf, type Text } from '../../../manifests/index.ts';
import type { PodResult } from '../../../pod/index.ts';
import type { BoundTask } from '../../bind/task.ts';
import { ARTIFACTS_OUTPUT } from '../../layout.ts';
import { mergeArtifacts, parseArtifacts, parseResult } from '../../results.ts';
import type { ResultSpec } from '../../schema/params.ts';
import type { Artifacts, NamedData } from '../../variables/bindings.ts';
import { matchesIn } from '../../variables/match.ts';
import type { Data } from '../../variables/value.ts';

interface Harvest {
  readonly results: NamedData[];
  readonly artifacts?: Artifacts;
  /** The first thing that was written, but wrongly. */
  readonly fault?: string;
}

/** What a pod wrote, as the Task declares it. Strings are kept byte for byte. */
export function harvest(task: BoundTask, pod: PodResult): Harvest {
  const results: NamedData[] = [];
  const faults: string[] = [];
  const files = new Map(pod.outputs?.map(({ name, value }) => [name, value]));
  for (const spec of task.call.definition.spec.results ?? []) {
    const name = spec.name.value;
    const text = (spec.value && stepResult(spec.value, pod)) ?? files.get(name);
    if (text === undefined) continue;
    const value = parseResult(spec.type, text);
    const fault = value === undefined ? `is not a JSON ${spec.type} of strings` : lackingKeys(spec, value);
    if (fault) faults.push(`${placeOf(spec.name.span)}: what was written for result "${name}" ${fault}`);
    else if (value !== undefined) results.push({ name, value });
  }
  const written = [pod, ...pod.containers].flatMap((source) => outputNamed(source, ARTIFACTS_OUTPUT) || []);
  const described = written.map(parseArtifacts);
  if (described.includes(undefined)) faults.push('an artifacts file is not JSON with lists of "inputs" and "outputs"');
  return { results, artifacts: mergeArtifacts(described), fault: faults[0] };
}

export function outputNamed({ outputs }: Pick<PodResult, 'outputs'>, name: string): string | undefined {
  return outputs?.find((output) => output.name === name)?.value;
}

function stepResult(value: Text, pod: PodResult): string | undefined {
  const [step, name = ''] = matchesIn(value)[0]?.names ?? [];
  const container = pod.containers.find((ended) => ended.name === `step-${step}`);
  return container && outputNamed(container, name);
}

function lackingKeys({ type, properties }: ResultSpec, value: Data): string | undefined {
  const missing =
    type === 'object'
      ? [...(properties?.keys() ?? [])].filter((key) => !Object.hasOwn(Object(value) as object, key))
      : [];
  return missing.length > 0 ? `lacks "${missing.join('", "')}"` : undefined;
}
