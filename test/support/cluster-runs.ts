// Making runs on a cluster and watching them, as a user would.
import { setTimeout as delay } from 'node:timers/promises';
import { KINDS, storedTypeOf } from '../../src/release/index.ts';
import type { useCluster } from './cluster.ts';

export const BUSYBOX = 'localhost:5000/busybox';
const PATIENCE_MS = 200_000;

const CORE = {
  Pod: 'pods',
  Event: 'events',
  ConfigMap: 'configmaps',
  Secret: 'secrets',
  ServiceAccount: 'serviceaccounts',
  PersistentVolumeClaim: 'persistentvolumeclaims',
};

function typeOf(kind: string) {
  const ours = KINDS.find((each) => each.kind === kind);
  if (ours) return storedTypeOf(ours);
  if (kind === 'PodDisruptionBudget') return { apiVersion: 'policy/v1', plural: 'poddisruptionbudgets' };
  if (kind.startsWith('Role')) return { apiVersion: 'rbac.authorization.k8s.io/v1', plural: `${kind.toLowerCase()}s` };
  return { apiVersion: 'v1', plural: CORE[kind] };
}

export const conditionOf = (run) => run.status?.conditions?.find(({ type }) => type === 'Succeeded');
export const nodeOf = (workflow, name: string) =>
  Object.values(workflow.status?.nodes ?? {}).find((node) => node.displayName === name);
const hasEnded = (run) => Boolean(run.status?.finishedAt ?? run.status?.completionTime);

/** Gives the first answer that isn't false or empty. */
export async function eventually<T>(ask: () => Promise<T> | T, describe = () => String(ask)): Promise<NonNullable<T>> {
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await delay(300)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${describe()}`);
}

export function runsIn(cluster: Pick<ReturnType<typeof useCluster>, 'client' | 'namespace' | 'kubectl'>) {
  const of = (kind: string) => cluster.client.resources(typeOf(kind), cluster.namespace);
  const when = (kind: string, name: string, holds: (object) => unknown) => {
    let last;
    const ask = async () => (last = await of(kind).find(name)) && (await holds(last)) && last;
    return eventually(ask, () => `${holds} of ${kind} ${name}: ${JSON.stringify(last?.status)?.slice(0, 3000)}`);
  };
  const create = (kind: string, name: string, fields: object = {}, metadata = {}) =>
    of(kind).create({ apiVersion: typeOf(kind).apiVersion, kind, metadata: { name, ...metadata }, ...fields });
  const ended = (kind: string, name: string) => when(kind, name, hasEnded);
  const podsOf = ({ metadata }) => of('Pod').list({ labelSelector: `windlass.dev/run=${metadata.uid}` });
  return {
    of,
    when,
    create,
    ended,
    podsOf,
    run: (kind: string, name: string, spec: object) => create(kind, name, { spec }).then(() => ended(kind, name)),
    gone: (kind: string, name: string) =>
      eventually(
        async () => !(await of(kind).find(name)),
        () => `${kind} ${name} to go`,
      ),
    eventsOf: (name: string) => of('Event').list({ fieldSelector: `involvedObject.name=${name}` }),
    /** What the containers of a run's own steps printed. */
    logsOf: async (run): Promise<string> => {
      // A task ends on its agent's word, which may come before the kubelet has the last lines or serves any.
      const isOver = ({ status }) => ['Succeeded', 'Failed'].includes(status.phase);
      if (hasEnded(run)) await eventually(async () => (await podsOf(run)).every(isOver));
      const logs = (await podsOf(run)).flatMap(({ metadata, spec }) =>
        spec.containers
          .filter(({ name }) => name === 'main' || name.startsWith('step-'))
          .map(({ name }) => cluster.kubectl(['logs', metadata.name, '--container', name])),
      );
      return (await Promise.all(logs)).map(({ stdout }) => stdout).join('');
    },
  };
}

export const step = (script: string, more = {}) => ({
  name: 'work',
  image: BUSYBOX,
  script: `#!/bin/sh\n${script}`,
  ...more,
});
export const task = (name: string, script: string, more = {}) => ({
  name,
  taskSpec: { steps: [step(script)] },
  ...more,
});
export const shell = (name: string, script: string, more = {}) => ({
  name,
  container: { image: BUSYBOX, command: ['sh', '-c', script] },
  ...more,
});
/** A Workflow's spec, which starts at the first template. */
export const workflowOf = (templates: { name: string; [field: string]: unknown }[], more = {}) => ({
  entrypoint: templates[0]!.name,
  templates,
  ...more,
});
export const inTurn = (...names: string[]) => ({
  name: 'main',
  steps: names.map((name) => [{ name, template: name }]),
});
export const pausing = (name: string, duration?: string, more = {}) => ({ name, suspend: { duration }, ...more });
