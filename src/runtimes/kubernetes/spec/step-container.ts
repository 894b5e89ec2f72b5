import { posix } from 'node:path';
import type { ConfigRef, ContainerPlan, KubernetesFields } from '../../../pod/index.ts';
import { isWithin } from '../../../system/index.ts';
import { BIN_FOLDER, BUSYBOX, STEP_FOLDER } from '../layout.ts';
import { dnsLabel } from '../names.ts';
import type { RunObjects } from '../objects.ts';
import { knownText, type ChosenImage } from './images.ts';
import { keySource, kubeletSource, verbatim, wholeSource } from './variables.ts';
import type { PodVolumes } from './volumes.ts';

export const BIN_VOLUME = 'windlass-bin';
export const stepVolume = (index: number): string => `windlass-step-${index}`;
/** The user that images made to run without root most often have. */
export const NON_ROOT_UID = 65532;

/** One of the plan's containers. It runs the shim, and gets its command and variables from the agent when its turn comes. */
export async function stepContainer(
  container: ContainerPlan,
  index: number,
  image: ChosenImage,
  { volumes, objects }: { readonly volumes: PodVolumes; readonly objects: RunObjects },
): Promise<KubernetesFields> {
  const { cluster = {}, mounts } = container;
  const devices = cluster.volumeDevices as readonly { readonly name: string }[] | undefined;
  const isKubeletsToo = cluster.lifecycle ?? cluster.livenessProbe ?? mounts.find(({ subPathExpr }) => subPathExpr);
  return {
    ...cluster,
    name: dnsLabel(container.name),
    image: image.reference,
    imagePullPolicy: container.pullPolicy,
    command: [BUSYBOX, 'sh', `${STEP_FOLDER}/orders`],
    workingDir: folderToMake(container),
    ...(isKubeletsToo ? await kubeletEnvironment(container, objects) : {}),
    volumeDevices: devices?.map((device) => ({ ...device, name: volumes.nameOf(device.name) })),
    volumeMounts: [
      ...mounts.map(volumes.mountOf),
      { name: BIN_VOLUME, mountPath: BIN_FOLDER, readOnly: true },
      { name: stepVolume(index), mountPath: STEP_FOLDER },
    ],
    ...(image.needsUser && { securityContext: { ...(cluster.securityContext as object), runAsUser: NON_ROOT_UID } }),
  };
}

/** Only the kubelet can make a folder in the image for any user. In a volume, it would belong to root, so the shim makes it. */
function folderToMake({ workingDir = '', mounts }: ContainerPlan): string | undefined {
  const written = knownText(workingDir);
  const folder = written && posix.resolve('/', written);
  return folder && !mounts.some(({ path }) => isWithin(posix.resolve('/', path), folder)) ? folder : undefined;
}

/** For hooks, liveness probes and `subPathExpr`, which the kubelet sees to. Secrets are named, as the user named them. */
async function kubeletEnvironment(
  { env, envFrom = [] }: ContainerPlan,
  objects: RunObjects,
): Promise<KubernetesFields> {
  const actual = async (ref: ConfigRef) => ({ ...ref, name: await objects.nameOf(ref.kind, ref.name) });
  const variables = env.map(async (variable): Promise<KubernetesFields[]> => {
    const { name } = variable;
    const valueFrom = kubeletSource(variable);
    if (valueFrom) return [{ name, valueFrom }];
    if ('from' in variable) return [{ name, valueFrom: keySource(await actual(variable.from), variable.key) }];
    const parts = 'value' in variable ? [variable.value].flat() : [];
    const value = knownText(
      parts.map((part) => (typeof part === 'object' && 'text' in part ? verbatim(part.text) : part)),
    );
    return value === undefined ? [] : [{ name, value }];
  });
  const sources = envFrom.map(async (source) => wholeSource({ ...source, from: await actual(source.from) }));
  const [all, from] = await Promise.all([Promise.all(variables), Promise.all(sources)]);
  return { env: all.flat(), envFrom: from };
}
