import { didYouMean, type Report, type Text } from '../../manifests/index.ts';
import type { ConfigRef, ConfigSource } from '../../pod/index.ts';
import { HAS_REFERENCE, type ContainerSpec } from './container-schema.ts';
import type { VolumeSourceSpec } from './volume-schema.ts';

interface Use {
  readonly name: Text;
  readonly key?: Text;
  readonly items?: readonly { readonly key: Text }[];
  readonly optional?: boolean;
}

/**
 * Warns before a run of the Secrets, ConfigMaps and keys that weren't supplied. It isn't an error yet, because
 * the task that needs them may be skipped. A cluster may have them already, or by the time they are needed.
 */
export function warnOfMissingConfig(
  containers: readonly Pick<ContainerSpec, 'env' | 'envFrom'>[],
  volumes: readonly VolumeSourceSpec[],
  config: ConfigSource,
  report: Report,
): void {
  const check = (kind: ConfigRef['kind'], use: Use | undefined) => {
    if (!use || use.optional || HAS_REFERENCE.test(use.name.value)) return;
    const what = `${kind} "${use.name.value}"`;
    const found = config({ kind, name: use.name.value });
    if (!found && report.target !== 'machine') return;
    if (!found) {
      const message = `${what} wasn't supplied, so a step that needs it will fail`;
      const option = kind === 'Secret' ? `, or pass --secret ${use.name.value}=ENV-FILE` : '';
      report.warning('missing-config', use.name.span, message, `add its YAML to the files that you pass${option}`);
      return;
    }
    for (const key of use.key ? [use.key] : (use.items ?? []).map((item) => item.key)) {
      if (found.has(key.value) || HAS_REFERENCE.test(key.value)) continue;
      report.warning(
        'missing-config',
        key.span,
        `${what} has no key "${key.value}"`,
        didYouMean(key.value, found.keys()),
      );
    }
  };
  for (const { env = [], envFrom = [] } of containers) {
    for (const { valueFrom } of env) {
      check('Secret', valueFrom?.secretKeyRef);
      check('ConfigMap', valueFrom?.configMapKeyRef);
    }
    for (const { secretRef, configMapRef } of envFrom) {
      check('Secret', secretRef);
      check('ConfigMap', configMapRef);
    }
  }
  for (const { secret, configMap, projected } of volumes) {
    const direct = { secret: secret && { ...secret, name: secret.secretName }, configMap };
    for (const source of projected?.sources ?? [direct]) {
      check('Secret', source.secret);
      check('ConfigMap', source.configMap);
    }
  }
}
