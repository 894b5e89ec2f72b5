// Converts a cluster's objects between Tekton's API versions, so that converting back gives the very same object.
import { hash } from 'node:crypto';
import { isList, isObject, valueAt, type Json, type JsonObject } from '../../manifests/index.ts';
import { PART_OF_KIND } from '../versions/parts.ts';
import { canonical, difference, withValue, type Difference } from './json.ts';
import { move, toNewest, toOlder } from './layout.ts';

/** Followed by a version. It holds how the spec differed there from what converting back would give. */
const REMEMBERED = 'windlass.dev/as-';
/** A quarter of what Kubernetes allows for all of an object's annotations. */
const MAX_REMEMBERED_BYTES = 64 * 1024;

export function convertObject(object: JsonObject, apiVersion: string): JsonObject {
  const [from, to] = [versionOf(object.apiVersion), versionOf(apiVersion)];
  const kind = typeof object.kind === 'string' ? object.kind : '';
  const part = PART_OF_KIND.get(kind);
  if (from === to || !part) return { ...object, apiVersion };
  const relaid = (spec: Json, old: string, wanted: string) => {
    const newest = toNewest(spec, part, kind, old);
    return wanted === 'v1' ? newest : toOlder(newest, part);
  };
  const status = object.status && statusIn(to, kind, object.status);
  const converted = { ...object, apiVersion, ...(status && { status }) };
  if (!isObject(object.spec)) return converted;

  const memo = readMemo(valueAt(object, 'metadata', 'annotations', REMEMBERED + to), object.spec);
  const spec = memo.reduce<Json>(
    (whole, [path, value]) => withValue(whole, path, value) ?? {},
    relaid(object.spec, from, to),
  );
  const lost = difference(settled(relaid(spec, to, from)), settled(object.spec));
  const note = lost.length > 0 ? JSON.stringify({ of: fingerprint(spec), lost }) : '';
  const isKept = note !== '' && Buffer.byteLength(note) <= MAX_REMEMBERED_BYTES;
  return annotated(
    { ...converted, spec },
    { [REMEMBERED + to]: undefined, [REMEMBERED + from]: isKept ? note : undefined },
  );
}

const versionOf = (apiVersion: Json | undefined) =>
  typeof apiVersion === 'string' ? apiVersion.replace(/^.*\//, '') : '';

/** Without what changes while a run is under way. */
const settled = (spec: Json): Json =>
  withValue(withValue(spec, ['status'], undefined), ['statusMessage'], undefined) ?? {};
const fingerprint = (spec: Json) => hash('sha256', canonical(settled(spec))).slice(0, 16);

/** It counts only for the spec that it was written for. */
function readMemo(written: Json | undefined, spec: Json): Difference {
  try {
    const { of, lost } = JSON.parse(typeof written === 'string' ? written : '{}') as { of?: string; lost?: Json };
    const isSound = isList(lost) && lost.every((change) => isList(valueAt(change, 0)));
    return isSound && of === fingerprint(spec) ? (lost as Difference) : [];
  } catch {
    return [];
  }
}

function annotated(object: JsonObject, changes: Readonly<Record<string, string | undefined>>): JsonObject {
  const path = ['metadata', 'annotations'];
  const before = valueAt(object, ...path);
  const all = Object.entries({ ...(isObject(before) && before), ...changes }).filter(
    ([, value]) => value !== undefined,
  );
  if (all.length === 0 && before === undefined) return object;
  return withValue(object, path, all.length > 0 ? Object.fromEntries(all) : undefined) as JsonObject;
}

/** Only the name of a run's results has changed. */
function statusIn(version: string, kind: string, status: Json): Json {
  if (!isObject(status)) return status;
  const old = kind === 'TaskRun' ? 'taskResults' : 'pipelineResults';
  const renamed = version === 'v1' ? move(status, old, 'results') : move(status, 'results', old);
  const { retriesStatus: retries } = renamed;
  return isList(retries)
    ? { ...renamed, retriesStatus: retries.map((each) => statusIn(version, kind, each)) }
    : renamed;
}
