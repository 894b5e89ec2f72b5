// A plan's variables, in the words of Kubernetes' API.
import type { ConfigRef, EnvSource, EnvVar, KubernetesFields } from '../../../pod/index.ts';

const FIELD_PATHS = { podIP: 'status.podIP', hostIP: 'status.hostIP', nodeName: 'spec.nodeName' };

/** The `valueFrom` of a variable whose value only the kubelet knows. */
export function kubeletSource(variable: EnvVar): KubernetesFields | undefined {
  return (
    variable.cluster ?? ('field' in variable ? { fieldRef: { fieldPath: FIELD_PATHS[variable.field] } } : undefined)
  );
}

/** The `valueFrom` of a variable that is a key of a Secret or ConfigMap. */
export function keySource({ kind, name, optional }: ConfigRef, key: string): KubernetesFields {
  return { [kind === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef']: { name, key, optional } };
}

/** An item of `envFrom`. */
export function wholeSource({ from: { kind, name, optional }, prefix }: EnvSource): KubernetesFields {
  return { prefix, [kind === 'Secret' ? 'secretRef' : 'configMapRef']: { name, optional } };
}

/** Keeps the kubelet from expanding anything in a value or a command. */
export function verbatim(text: string): string {
  return text.replaceAll('$', '$$$$');
}
