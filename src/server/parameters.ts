// The parameters that a caller gives a run, as text.
import {
  didYouMean,
  isList,
  isObject,
  spanNamed,
  type Diagnostic,
  type Json,
  type JsonObject,
} from '../manifests/index.ts';
import { tryParseJson } from '../text/index.ts';
import type { Definition } from './backend.ts';
import { objectAt, objectsAt, textAt } from './json.ts';

type Params = ReadonlyMap<string, string>;

/** A name that is read, as in `workflow.parameters.x` and `params['x']`, or that is declared. */
const MENTION = /(?<=param(?:eter)?s\.)[\w-]+|(?<=param(?:eter)?s\[(?:'|\\"))[\w.-]+|(?<="name":")[^"]+/g;

/** The fields of a run's spec that change when it is given these values. `declared` are the params of its definition. */
export function argumentsWith(
  kind: string,
  spec: JsonObject,
  params: Params = new Map(),
  declared: readonly JsonObject[] = [],
): JsonObject {
  if (params.size === 0) return {};
  const merged = (given: readonly JsonObject[], valueOf: (name: string, text: string) => Json) => {
    const entries = byName(given);
    for (const [name, text] of params) entries.set(name, { name, value: valueOf(name, text) });
    return [...entries.values()];
  };
  if (kind === 'Workflow') {
    const given = objectAt(spec, 'arguments');
    return { arguments: { ...given, parameters: merged(objectsAt(given, 'parameters'), (_, text) => text) } };
  }
  const known = byName([...objectsAt(spec, 'params'), ...declared]);
  return { params: merged(objectsAt(spec, 'params'), (name, text) => tektonValue(text, known.get(name))) };
}

function byName(entries: readonly JsonObject[]): Map<string, JsonObject> {
  return new Map(entries.map((entry) => [textAt(entry, 'name'), entry]));
}

/** Arrays and objects come as JSON. Text that isn't stays text, for the check to point at. */
function tektonValue(text: string, param: JsonObject = {}): Json {
  const sample = param.value ?? param.default ?? param.properties;
  const isStructured = param.type ? param.type !== 'string' : isList(sample) || isObject(sample);
  return isStructured ? ((tryParseJson(text) as Json | undefined) ?? text) : text;
}

/**
 * Of the parameters that these definitions never mention. Upstream allows those, and a template that they refer to may
 * read one, so these are only warnings.
 */
export function untakenParameters(params: Params, definitions: readonly Definition[]): Diagnostic[] {
  const specs = definitions.map(({ resource }) => objectAt(resource, 'spec'));
  const mentioned = new Set(JSON.stringify(specs).match(MENTION));
  const declared = specs
    .map((spec) => (spec.workflowSpec ? objectAt(spec, 'workflowSpec') : spec))
    .flatMap((spec) => [...objectsAt(spec, 'params'), ...objectsAt(objectAt(spec, 'arguments'), 'parameters')])
    .map((param) => textAt(param, 'name'));
  return [...params.keys()]
    .filter((name) => !mentioned.has(name))
    .map((name) => ({
      severity: 'warning',
      code: 'unknown-option',
      span: spanNamed('submitOptions.parameters'),
      message: `the definition mentions no parameter "${name}"`,
      hint: didYouMean(name, declared),
    }));
}
