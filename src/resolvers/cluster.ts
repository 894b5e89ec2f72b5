import { didYouMean, Report, toJson } from '../manifests/index.ts';
import type { Context } from './context.ts';
import { invalidParam, ResolverFault } from './fault.ts';
import { KINDS } from './params.ts';
import type { Resolver } from './resolver.ts';
import { originOfContent } from './web.ts';

const GROUP = 'tekton.dev';
const KIND_NAMES = { task: 'Task', pipeline: 'Pipeline', stepaction: 'StepAction' };

/** The files that the user supplied are the cluster. */
export const cluster: Resolver = {
  configMap: 'cluster-resolver-config',
  params: ['kind', 'name', 'namespace', 'cache'],
  address: (params, { config }) =>
    `cluster:${params.get('namespace') ?? config('default-namespace') ?? ''}/${params.get('name') ?? ''}`,
  plan(params, { config, library, asker }) {
    const kind = params.oneOf('kind', KINDS, config('default-kind') ?? 'task');
    const name = params.require('name');
    const namespace = params.require('namespace', config('default-namespace'));
    checkAccess(namespace, config);

    const rivalry = new Report();
    const resource = library.find({ group: GROUP, kind: KIND_NAMES[kind], name, namespace }, asker, rivalry);
    const [rival] = rivalry.diagnostics;
    if (rival) throw new ResolverFault(rival.message, { code: rival.code, param: 'name', hint: rival.hint });
    if (!resource) {
      const names = [...library.names(GROUP, KIND_NAMES[kind])];
      const hint = names.includes(name)
        ? `there is one, but not in namespace "${namespace}"`
        : (didYouMean(name, names) ?? 'the cluster resolver looks among the files, so pass its file too');
      const message = `${KIND_NAMES[kind]} "${name}" wasn't supplied`;
      throw new ResolverFault(message, { code: 'missing-definition', param: 'name', hint });
    }
    const uri = `/apis/${GROUP}/v1/namespaces/${namespace}/${kind}/${name}`;
    return { resource, origin: originOfContent(uri, JSON.stringify(toJson(resource.node))) };
  },
};

/** Naming a namespace as blocked beats naming it as allowed, which beats `*`. */
function checkAccess(namespace: string, config: Context['config']): void {
  const listOf = (key: string) =>
    config(key)
      ?.split(',')
      .map((name) => name.trim());
  const [allowed, blocked = []] = [listOf('allowed-namespaces'), listOf('blocked-namespaces')];
  const isOpen = allowed ? allowed.includes(namespace) : !blocked.includes('*');
  if (isOpen && !blocked.includes(namespace)) return;
  throw invalidParam('namespace', `can't be "${namespace}", which the ConfigMap "cluster-resolver-config" rules out`);
}
