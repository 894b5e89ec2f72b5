import { nodeAt, type Library, type Report, type Resource } from '../../manifests/index.ts';

/** The names of a ServiceAccount's image pull secrets: none, if `asker` can't see such an account. */
export function accountPullSecrets(name: string, asker: Resource, library: Library, report: Report): string[] {
  const list = nodeAt(
    library.find({ group: '', kind: 'ServiceAccount', name }, asker, report)?.node,
    'imagePullSecrets',
  );
  return (list?.kind === 'sequence' ? list.items : []).flatMap((item) => {
    const secret = nodeAt(item, 'name');
    return secret?.kind === 'string' ? secret.text : [];
  });
}
