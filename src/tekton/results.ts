// Results and artifacts, from the text that a step wrote or a status holds.
import { isObject, type Json } from '../manifests/index.ts';
import { tryParseJson } from '../text/index.ts';
import type { ValueType } from './schema/params.ts';
import type { Artifact, Artifacts } from './variables/bindings.ts';
import type { Data } from './variables/value.ts';

export function parseResult(type: ValueType, text: string): Data | undefined {
  if (type === 'string') return text;
  const json = tryParseJson(text);
  if (typeof json !== 'object' || json === null || Array.isArray(json) !== (type === 'array')) return undefined;
  return Object.values(json).every((item) => typeof item === 'string') ? (json as Data) : undefined;
}

export function parseArtifacts(text: string): Artifacts | undefined {
  const json = tryParseJson(text) as Json | undefined;
  if (!isObject(json)) return undefined;
  const lists: unknown[] = [json.inputs ?? [], json.outputs ?? []];
  const [inputs, outputs] = lists.map((list) => (Array.isArray(list) && list.every(isArtifact) ? list : undefined));
  return inputs && outputs && { inputs, outputs };
}

function isArtifact(json: unknown): json is Artifact {
  return typeof json === 'object' && json !== null && 'values' in json && Array.isArray(json.values);
}

/** Artifacts of one name become one, with each value once. */
export function mergeArtifacts(all: readonly (Artifacts | undefined)[]): Artifacts | undefined {
  const [inputs = [], outputs = []] = (['inputs', 'outputs'] as const).map((direction) => {
    const merged = new Map<string, { latest: Artifact; values: Map<string, unknown> }>();
    for (const artifact of all.flatMap((artifacts) => artifacts?.[direction] ?? [])) {
      const values = merged.get(artifact.name)?.values ?? new Map<string, unknown>();
      for (const value of artifact.values) values.set(JSON.stringify(value), value);
      merged.set(artifact.name, { latest: artifact, values });
    }
    return [...merged.values()].map(({ latest, values }) => ({ ...latest, values: [...values.values()] }));
  });
  return inputs.length + outputs.length > 0 ? { inputs, outputs } : undefined;
}
