import { accountPullSecrets } from '../../dialect/index.ts';
import { itemsAt, scalarAt, type Node, type Resource } from '../../manifests/index.ts';
import type { Login } from '../../pod/index.ts';
import type { Setup } from '../bind/call.ts';
import type { TaskSettings } from '../schema/runs.ts';

interface Credentials {
  /** For the steps. */
  readonly logins: readonly Login[];
  /** For pulling their images. */
  readonly pullSecrets: readonly string[];
}

/** What a TaskRun's ServiceAccount gives it. */
export function credentialsOf(
  { serviceAccountName: name }: TaskSettings,
  { definitions, report, run }: Setup,
): Credentials {
  const find = (kind: string, wanted: string) =>
    run && definitions.library.find({ group: '', kind, name: wanted }, run.resource, report);
  const account = find('ServiceAccount', name?.value ?? 'default');
  if (!account && name && name.value !== 'default') {
    const message = `ServiceAccount "${name.value}" wasn't supplied, so steps get no credentials from it`;
    report.notice('missing-config', name.span, message);
  }
  const logins = [...secretsOf(account)].flatMap(([secretName, entry]) => {
    const secret = find('Secret', secretName);
    if (secret) return loginsOf(secretName, secret);
    report.warning(
      'missing-config',
      entry,
      `Secret "${secretName}" wasn't supplied, so steps get no credentials from it`,
    );
    return [];
  });
  const pullSecrets = run
    ? accountPullSecrets(name?.value ?? 'default', run.resource, definitions.library, report)
    : [];
  return { logins, pullSecrets };
}

/** A Secret's type and its `tekton.dev/git-N` and `tekton.dev/docker-N` annotations say what it logs in to. */
function loginsOf(name: string, secret: Resource): Login[] {
  const annotated = (kind: 'git-basic' | 'git-ssh' | 'docker-basic', prefix: string) =>
    [...secret.annotations]
      .flatMap(([key, url]) => (key.startsWith(prefix) ? url.value : []))
      .sort()
      .map((url) => ({ secret: name, kind, url }));
  switch (scalarAt(secret.node, 'type')) {
    case 'kubernetes.io/basic-auth':
      return [...annotated('git-basic', 'tekton.dev/git-'), ...annotated('docker-basic', 'tekton.dev/docker-')];
    case 'kubernetes.io/ssh-auth':
      return annotated('git-ssh', 'tekton.dev/git-');
    case 'kubernetes.io/dockerconfigjson':
      return [{ secret: name, kind: 'docker-config' }];
    case 'kubernetes.io/dockercfg':
      return [{ secret: name, kind: 'docker-cfg' }];
    default:
      return [];
  }
}

function secretsOf(account: Resource | undefined): Map<string, Node> {
  return new Map(itemsAt(account?.node, 'secrets').map((item) => [scalarAt(item, 'name') ?? '', item]));
}
