import { readObject } from '../../engine/input/objects.ts';
import type { KubeObject } from '../../kubernetes/index.ts';
import type { JsonObject, Report, Resource } from '../../manifests/index.ts';
import { EXPIRES_AT, RETRY, UNSETTLED } from '../names.ts';

const NOT_INPUT = ['kubectl.kubernetes.io/last-applied-configuration', UNSETTLED, EXPIRES_AT, RETRY];

/** An object as its author wrote it, less what the cluster and the controller have added. */
export function inputOf(object: KubeObject): JsonObject {
  const { name, generateName, namespace, labels, annotations = {} } = object.metadata;
  const kept = Object.entries(annotations).filter(([key]) => !NOT_INPUT.includes(key));
  const metadata = { name, generateName, namespace, labels, annotations: Object.fromEntries(kept) };
  return { ...object, metadata, status: undefined };
}

export function resourceOf(object: JsonObject, report: Report): Resource | undefined {
  const { kind, metadata } = object as { kind: string; metadata: { name: string } };
  return readObject(`${kind}/${metadata.name}`, object, report);
}
