import type { ContainerPlan, PodPlan, Volume } from '../pod/index.ts';
import { containersOf, isFromKubelet, kubeletVariable } from '../runtimes/kubernetes/layout.ts';
import type { Assignment } from '../runtimes/kubernetes/protocol.ts';

/** The plan, less what the kubelet has seen to: images, users, and the volumes that only the containers use. */
export function planInPod({ plan, volumes }: Assignment, volumesFolder: string, env: NodeJS.ProcessEnv): PodPlan {
  const folders = new Map(volumes);
  const order = containersOf(plan);
  const inPod = (container: ContainerPlan): ContainerPlan => ({
    ...container,
    image: container.name,
    runAsUser: undefined,
    runAsGroup: undefined,
    runAsNonRoot: undefined,
    env: container.env.map((variable, index) => {
      if (!isFromKubelet(variable)) return variable;
      const text = env[kubeletVariable(order.indexOf(container), index)] ?? '';
      return { name: variable.name, value: [{ kind: 'verbatim', text }] };
    }),
  });
  return {
    ...plan,
    pullSecrets: [],
    volumes: plan.volumes.map(({ name }): Volume => {
      const folder = folders.get(name);
      return folder === undefined
        ? { name, kind: 'empty' }
        : { name, kind: 'host', path: `${volumesFolder}/${folder}` };
    }),
    initContainers: plan.initContainers.map(inPod),
    sidecars: plan.sidecars.map(inPod),
    containers: plan.containers.map(inPod),
  };
}
