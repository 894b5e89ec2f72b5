// A spec as another version lays it out. It may be partial or faulty: what isn't understood stays where it is.
import { isList, isObject, valueAt, type Json, type JsonObject } from '../../manifests/index.ts';
import { HOME_FOLDER, WORKSPACE_ROOT } from '../layout.ts';
import { bracedVariables, INPUTS_PREFIX } from '../versions/old-variables.ts';
import { IN_V1BETA1, LAYOUTS, type Part } from '../versions/parts.ts';
import { withValue } from './json.ts';

/** What has no form in v1, such as a PipelineResource, is kept: windlass reads it there too. */
export function toNewest(spec: Json, part: Part, kind: string, version: string): Json {
  if (version === 'v1') return spec;
  const braced = bracedVariables({ version, kind: { value: kind } });
  const text = (braced ? JSON.stringify(spec).replace(braced, '$$($1)') : JSON.stringify(spec)).replace(
    INPUTS_PREFIX,
    '',
  );
  const visit = (value: Json, at: Part): Json =>
    eachObject(value, (object) => {
      const moved = Object.entries(LAYOUTS[at].moves ?? {}).reduce(
        (whole, [from, to]) => move(whole, from, to),
        object,
      );
      return reworded(withinParts(moved, at, visit), at, version);
    });
  return visit(JSON.parse(text) as Json, part);
}

export function toOlder(spec: Json, part: Part): Json {
  return eachObject(spec, (object) =>
    (IN_V1BETA1[part] ?? []).reduce(
      (whole, old) => move(whole, LAYOUTS[part].moves?.[old] ?? old, old),
      withinParts(object, part, toOlder),
    ),
  );
}

function eachObject(value: Json, change: (object: JsonObject) => JsonObject): Json {
  return isList(value) ? value.map((item) => eachObject(item, change)) : isObject(value) ? change(value) : value;
}

function withinParts(object: JsonObject, part: Part, change: (value: Json, part: Part) => Json): JsonObject {
  const changed = Object.entries(LAYOUTS[part].holds ?? {}).flatMap(([field, inner]) =>
    object[field] === undefined ? [] : [[field, change(object[field], inner)] as const],
  );
  return { ...object, ...Object.fromEntries(changed) };
}

/** Where the new place is taken, only two lists can become one. */
export function move(object: JsonObject, from: string, to: string): JsonObject {
  const [source, target] = [from.split('.'), to.split('.')];
  const [value, present] = [valueAt(object, ...source), valueAt(object, ...target)];
  const joined = present === undefined ? value : isList(value) && isList(present) ? [...value, ...present] : undefined;
  const holder = target.length > 1 ? valueAt(object, ...target.slice(0, -1)) : undefined;
  if (value === undefined || joined === undefined || !isObject(holder ?? {})) return object;
  const outer = source.slice(0, -1);
  const isLast = outer.length > 0 && Object.keys(valueAt(object, ...outer) ?? {}).length === 1;
  return withValue(withValue(object, isLast ? outer : source, undefined), target, joined) as JsonObject;
}

/** What v1 says in another way, and not merely in another place. */
function reworded(object: JsonObject, part: Part, version: string): JsonObject {
  if (part === 'task' && version === 'v1alpha1' && object.steps) return withOldDefaults(object);
  if (part === 'pipelineRun' && object.status === 'PipelineRunCancelled') return { ...object, status: 'Cancelled' };
  const { bundle, name = '', ...rest } = object;
  if (!part.endsWith('Ref') || !bundle || rest.resolver) return object;
  const params = Object.entries({ bundle, name, kind: part.slice(0, -'Ref'.length) });
  return { ...rest, resolver: 'bundles', params: params.map(([key, value]) => ({ name: key, value })) };
}

/** Steps of v1alpha1 got these without asking; in v1 the image decides. */
function withOldDefaults(task: JsonObject): JsonObject {
  const template = task.stepTemplate ?? {};
  const env = valueAt(template, 'env') ?? [];
  if (!isObject(template) || !isList(env)) return task;
  const hasFolder = Object.keys(template).some((field) => field.toLowerCase() === 'workingdir');
  const hasHome = env.some((variable) => valueAt(variable, 'name') === 'HOME');
  const home = hasHome ? {} : { env: [{ name: 'HOME', value: HOME_FOLDER }, ...env] };
  return { ...task, stepTemplate: { ...(!hasFolder && { workingDir: WORKSPACE_ROOT }), ...template, ...home } };
}
