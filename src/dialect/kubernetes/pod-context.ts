import { DiagnosticError, didYouMean, type Text } from '../../manifests/index.ts';
import type { Value } from '../../pod/index.ts';
import type { PodSecurityContext } from './container-schema.ts';

/** How a dialect fills in its references. Each method throws a `DiagnosticError` for one that it can't. */
export interface Resolver {
  string(text: Text): string;
  /** For fields that may hold parts which only the pod can fill in. */
  value(text: Text): Value;
  /** For an element of `command` or `args`, which may expand to any number of them. */
  values(text: Text): readonly Value[];
}

/** What a pod knows of itself. */
export interface PodFacts {
  readonly name: string;
  readonly namespace: string;
  readonly uid: string;
  readonly serviceAccountName: string;
  readonly labels: ReadonlyMap<string, string>;
  readonly annotations: ReadonlyMap<string, string>;
  readonly securityContext?: PodSecurityContext;
  /** It is a real pod, so its plan gets the `cluster` parts. */
  readonly onCluster?: boolean;
}

const KEYED_FIELD = /^metadata\.(labels|annotations)\['(.*)'\]$/;

/** The value of a `fieldRef`. */
export function podField(path: Text, resolve: Resolver, pod: PodFacts): string {
  const wanted = resolve.string(path);
  const [, map, key = ''] = KEYED_FIELD.exec(wanted) ?? [];
  if (map === 'labels' || map === 'annotations') return pod[map].get(key) ?? '';
  const fields = new Map([
    ['metadata.name', pod.name],
    ['metadata.namespace', pod.namespace],
    ['metadata.uid', pod.uid],
    ['metadata.labels', listed(pod.labels)],
    ['metadata.annotations', listed(pod.annotations)],
    ['spec.serviceAccountName', pod.serviceAccountName],
  ]);
  const value = fields.get(wanted);
  if (value !== undefined) return value;
  throw new DiagnosticError(
    'invalid-value',
    path.span,
    `a pod has no field "${wanted}"`,
    didYouMean(wanted, fields.keys()),
  );
}

function listed(map: ReadonlyMap<string, string>): string {
  return [...map.keys()]
    .sort()
    .map((key) => `${key}=${JSON.stringify(map.get(key))}`)
    .join('\n');
}
