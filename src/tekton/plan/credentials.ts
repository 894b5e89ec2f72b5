import { nodeAt, type Node, type Text } from '../../manifests/index.ts';
import type { Login } from '../../pod/index.ts';
import type { Setup } from '../bind/call.ts';

/** What the Secrets of a ServiceAccount log in to, by their types and their `tekton.dev/git-N` and `docker-N` annotations. */
export function loginsOf(account: Text | undefined, { definitions: { library }, report, run }: Setup): Login[] {
  if (!run) return [];
  const find = (kind: string, name: string) => library.find({ group: '', kind, name }, run.resource, report);
  const found = find('ServiceAccount', account?.value ?? 'default');
  if (!found && account && account.value !== 'default') {
    const message = `ServiceAccount "${account.value}" wasn't supplied, so steps get no credentials from it`;
    report.notice('missing-config', account.span, message);
  }
  const listed = nodeAt(found?.node, 'secrets');
  const entries = new Map(
    (listed?.kind === 'sequence' ? listed.items : []).map((item) => [textAt(item, 'name'), item]),
  );
  return [...entries].flatMap(([name, entry]): Login[] => {
    const secret = find('Secret', name);
    if (!secret) {
      report.warning('missing-config', entry, `Secret "${name}" wasn't supplied, so steps get no credentials from it`);
      return [];
    }
    const logins = (kind: 'git-basic' | 'git-ssh' | 'docker-basic', prefix: string) =>
      [...secret.annotations]
        .flatMap(([key, url]) => (key.startsWith(prefix) ? url.value : []))
        .sort()
        .map((url) => ({ secret: name, kind, url }));
    switch (textAt(secret.node, 'type')) {
      case 'kubernetes.io/basic-auth':
        return [...logins('git-basic', 'tekton.dev/git-'), ...logins('docker-basic', 'tekton.dev/docker-')];
      case 'kubernetes.io/ssh-auth':
        return logins('git-ssh', 'tekton.dev/git-');
      case 'kubernetes.io/dockerconfigjson':
        return [{ secret: name, kind: 'docker-config' }];
      case 'kubernetes.io/dockercfg':
        return [{ secret: name, kind: 'docker-cfg' }];
      default:
        return [];
    }
  });
}

function textAt(node: Node, field: string): string {
  const found = nodeAt(node, field);
  return found?.kind === 'string' ? found.text : '';
}
