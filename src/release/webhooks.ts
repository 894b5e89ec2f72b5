import { KINDS, type Kind } from './kinds.ts';
import { installationName, metadata, WEBHOOK_PATHS, webhookAt, type Installation } from './names.ts';

/** Another controller gives a CustomRun its meaning. */
const isChecked = ({ role, kind }: Kind) => role !== 'internal' && kind !== 'CustomRun';
const hasDefaults = ({ kind }: Kind) => ['Task', 'ClusterTask', 'Pipeline', 'TaskRun'].includes(kind);

/**
 * Creating needs the controller's word. Changing doesn't wait for a controller that is away, so a run can always be
 * cancelled, and a write that leaves the spec alone never reaches it.
 */
export function webhookConfigurations({ systemNamespace, namespaces }: Installation): object[] {
  const served = { key: 'kubernetes.io/metadata.name', operator: 'In', values: namespaces };
  const configuration = (kind: string, path: string | undefined, chosen: (kind: Kind) => boolean) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: metadata(installationName(systemNamespace)),
    webhooks: ['CREATE', 'UPDATE'].map((operation) => ({
      name: `${operation.toLowerCase()}.windlass.dev`,
      clientConfig: webhookAt(path, systemNamespace),
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      timeoutSeconds: 20,
      failurePolicy: operation === 'CREATE' ? 'Fail' : 'Ignore',
      matchConditions: operation === 'CREATE' ? undefined : [{ name: 'spec-changes', expression: SPEC_CHANGES }],
      namespaceSelector: namespaces.length > 0 ? { matchExpressions: [served] } : undefined,
      // The controller's own children are made from what has been checked already.
      objectSelector: { matchExpressions: [{ key: 'windlass.dev/run', operator: 'DoesNotExist' }] },
      rules: KINDS.filter((each) => chosen(each) && !(each.clusterWide && namespaces.length > 0)).map(
        ({ group, plural }) => ({
          operations: [operation],
          apiGroups: [group],
          apiVersions: ['*'],
          resources: [plural],
          scope: '*',
        }),
      ),
    })),
  });
  return [
    configuration('MutatingWebhookConfiguration', WEBHOOK_PATHS.setDefaults, hasDefaults),
    configuration('ValidatingWebhookConfiguration', undefined, isChecked),
  ];
}

const SPEC_CHANGES = '!has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec';
