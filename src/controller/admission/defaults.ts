// windlass needs no defaults written down. tkn does: it refuses a param with no type, and finds a Task's runs by `kind`.
import { isList, isObject, valueAt, type Json, type JsonObject } from '../../manifests/index.ts';
import type { AdmissionRequest } from './review.ts';

export function defaultsFor({ object }: AdmissionRequest): object {
  const patch = (object.kind === 'TaskRun' ? taskKind(object) : paramTypes(object)).map(([path, value]) => ({
    op: 'add',
    path: `/${path.join('/')}`,
    value,
  }));
  if (patch.length === 0) return { allowed: true };
  return { allowed: true, patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') };
}

type Default = readonly [path: readonly (string | number)[], value: string];

function taskKind(run: JsonObject): Default[] {
  const ref = valueAt(run, 'spec', 'taskRef');
  return isObject(ref) && !ref.kind && !ref.resolver && !ref.apiVersion ? [[['spec', 'taskRef', 'kind'], 'Task']] : [];
}

function paramTypes(definition: JsonObject): Default[] {
  return [
    ['spec', 'params'],
    ['spec', 'inputs', 'params'],
  ].flatMap((path) => {
    const params = valueAt(definition, ...path);
    return (isList(params) ? params : []).flatMap((param, index): Default[] =>
      isObject(param) && !param.type ? [[[...path, index, 'type'], impliedType(param)]] : [],
    );
  });
}

/** A default that is nested deeper than an array or an object of text is a string of JSON. */
function impliedType({ properties, default: fallback }: JsonObject): string {
  const isScalar = (value: Json | undefined) => typeof value !== 'object' || value === null;
  if (properties) return 'object';
  if (isScalar(fallback) || !Object.values(fallback ?? {}).every(isScalar)) return 'string';
  return isList(fallback) ? 'array' : 'object';
}
