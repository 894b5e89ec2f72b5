import { itemsAt, scalarAt, type Library, type Report, type Resource } from '../../manifests/index.ts';

/** The names of a ServiceAccount's image pull secrets: none, if `asker` can't see such an account. */
export function accountPullSecrets(name: string, asker: Resource, library: Library, report: Report): string[] {
  const account = library.find({ group: '', kind: 'ServiceAccount', name }, asker, report);
  return itemsAt(account?.node, 'imagePullSecrets').flatMap((item) => scalarAt(item, 'name') ?? []);
}
