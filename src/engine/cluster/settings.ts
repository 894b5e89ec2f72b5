import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { isNamespaceName } from '../../manifests/index.ts';
import { parseImageReference } from '../../pod/index.ts';
import { UsageError } from '../errors.ts';
import type { ClusterOptions, ClusterSettings } from '../options.ts';

const FLAGS = {
  kubeconfig: '--kubeconfig',
  context: '--context',
  namespace: '--namespace',
  agentImage: '--agent-image',
};

/** Where the options send a run, laid over where a stored run is. Undefined unless its runtime is `kubernetes`. */
export function clusterFrom(
  options: ClusterOptions & { readonly runtime?: string },
  stored?: ClusterSettings,
): ClusterSettings | undefined {
  const runtimes = options.runtime?.split(',').map((name) => name.trim()) ?? (stored ? ['kubernetes'] : []);
  if (!runtimes.includes('kubernetes')) {
    const [, flag] = Object.entries(FLAGS).find(([name]) => Reflect.get(options, name) !== undefined) ?? [];
    if (flag !== undefined) throw new UsageError(`${flag} is for --runtime kubernetes`);
    return undefined;
  }
  if (runtimes.length > 1)
    throw new UsageError(
      'a run is checked and planned for a cluster or for this machine, so name the kubernetes runtime alone',
    );
  checkValues(options);
  return laidOver(options, stored);
}

function laidOver(options: ClusterOptions, stored: ClusterSettings | undefined): ClusterSettings {
  const { kubeconfig, context, namespace = stored?.namespace, agentImage = stored?.agentImage } = options;
  if (stored && namespace !== stored.namespace)
    throw new UsageError(`the run is in namespace "${stored.namespace}", and can't move`);
  const usual = process.env.KUBECONFIG || join(homedir(), '.kube', 'config');
  const paths = kubeconfig === undefined ? (stored?.kubeconfig ?? usual).split(delimiter) : [kubeconfig];
  return {
    kubeconfig: paths.flatMap((path) => (path === '' ? [] : resolve(path))).join(delimiter),
    context: context ?? (kubeconfig === undefined ? stored?.context : undefined),
    server: stored?.server,
    namespace,
    agentImage,
  };
}

function checkValues({ kubeconfig, namespace, agentImage }: ClusterOptions): void {
  if (kubeconfig !== undefined && !statSync(kubeconfig, { throwIfNoEntry: false }))
    throw new UsageError(`--kubeconfig: there is no file ${kubeconfig}`);
  if (namespace !== undefined && !isNamespaceName(namespace)) {
    throw new UsageError(`--namespace: "${namespace}" is not a namespace's name`);
  }
  const image = agentImage === undefined ? undefined : parseImageReference(agentImage);
  if (image && 'problem' in image)
    throw new UsageError(`--agent-image: "${agentImage}" is not an image reference: ${image.problem}`);
}
