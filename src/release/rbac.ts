import { definitionNameOf, KINDS, needsConversion, type Kind } from './kinds.ts';
import { CERTIFICATE_SECRET, CONTROLLER, installationName, metadata, type Installation } from './names.ts';

const RBAC = 'rbac.authorization.k8s.io';

function allow(verbs: string, group: string, resources: readonly string[], resourceNames?: readonly string[]) {
  return { apiGroups: [group], resources, resourceNames, verbs: verbs.split(' ') };
}
type Rule = ReturnType<typeof allow>;

function allowKinds(verbs: string, chosen: (kind: Kind) => boolean | undefined, subresource = ''): Rule[] {
  const kinds = KINDS.filter(chosen);
  return [...new Set(kinds.map(({ group }) => group))].map((group) =>
    allow(
      verbs,
      group,
      kinds.filter((kind) => kind.group === group).map(({ plural }) => plural + subresource),
    ),
  );
}

/** The controller writes its status, and makes objects that it owns. A CustomRun is another controller's. */
const isDriven = ({ role, kind }: Kind) => role === 'run' && kind !== 'CustomRun';

/** In each namespace that is served. Secrets and ServiceAccounts are read by name, and can't be listed. */
const FOR_RUNS: readonly Rule[] = [
  ...allowKinds('get list watch patch', ({ role }) => role === 'run'),
  ...allowKinds('create delete', ({ role, kind }) => role === 'run' && kind !== 'CronWorkflow'),
  ...allowKinds('patch', (kind) => isDriven(kind) && kind.hasStatusSubresource, '/status'),
  ...allowKinds('update', isDriven, '/finalizers'),
  ...allowKinds('get', (kind) => kind.role === 'definition' && !kind.clusterWide),
  ...allowKinds('get list create', ({ role }) => role === 'internal'),
  allow('get list watch create delete deletecollection', '', ['pods']),
  allow('get', '', ['secrets', 'serviceaccounts']),
  allow('get create', '', ['pods/exec']),
  allow('get list create patch delete deletecollection', '', ['persistentvolumeclaims']),
  allow('get create update', '', ['configmaps']),
  allow('create list', '', ['events']),
  allow('create', '', ['serviceaccounts/token']),
  allow('create deletecollection', 'policy', ['poddisruptionbudgets']),
];

const FOR_ITSELF: readonly Rule[] = [
  allow('get create update', 'coordination.k8s.io', ['leases']),
  allow('get', '', ['configmaps']),
  allow('get update', '', ['secrets'], [CERTIFICATE_SECRET]),
];

function forCluster(name: string, ownsDefinitions: boolean): Rule[] {
  const configurations = ['validatingwebhookconfigurations', 'mutatingwebhookconfigurations'];
  const converted = KINDS.filter(needsConversion).map(definitionNameOf);
  return [
    ...allowKinds('get', ({ clusterWide }) => clusterWide),
    allow('get patch', 'admissionregistration.k8s.io', configurations, [name]),
    ...(ownsDefinitions ? [allow('get patch', 'apiextensions.k8s.io', ['customresourcedefinitions'], converted)] : []),
  ];
}

/** The controller's account and rights, and what Kubernetes' own `view`, `edit` and `admin` roles gain. */
export function accessRules({ systemNamespace, namespaces }: Installation, ownsDefinitions: boolean): object[] {
  const name = installationName(systemNamespace);
  const role = (suffix: string, rules: readonly Rule[], namespace?: string, labels?: Record<string, string>) => ({
    apiVersion: `${RBAC}/v1`,
    kind: namespace ? 'Role' : 'ClusterRole',
    metadata: metadata(`${name}-${suffix}`, namespace, labels),
    rules,
  });
  const binding = ({ kind, metadata: bound }: ReturnType<typeof role>, namespace?: string) => ({
    apiVersion: `${RBAC}/v1`,
    kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata: metadata(bound.name, namespace),
    roleRef: { apiGroup: RBAC, kind, name: bound.name },
    subjects: [{ kind: 'ServiceAccount', name: CONTROLLER, namespace: systemNamespace }],
  });
  const partOf = (...roles: string[]) => Object.fromEntries(roles.map((to) => [`${RBAC}/aggregate-to-${to}`, 'true']));
  const isUsers = ({ role: use, clusterWide }: Kind) => use !== 'internal' && !clusterWide;

  const own = role('system', FOR_ITSELF, systemNamespace);
  const cluster = role('cluster', forCluster(name, ownsDefinitions));
  const runs = role('runs', FOR_RUNS);
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: metadata(CONTROLLER, systemNamespace) },
    own,
    binding(own, systemNamespace),
    cluster,
    binding(cluster),
    runs,
    ...(namespaces.length > 0 ? namespaces.map((namespace) => binding(runs, namespace)) : [binding(runs)]),
    role('view', allowKinds('get list watch', isUsers), undefined, partOf('view', 'edit', 'admin')),
    role(
      'edit',
      allowKinds('create update patch delete deletecollection', isUsers),
      undefined,
      partOf('edit', 'admin'),
    ),
  ];
}
