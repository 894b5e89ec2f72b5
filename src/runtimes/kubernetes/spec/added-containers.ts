// The two containers that windlass adds to a pod. Both pass the `restricted` Pod Security level with any uid.
import type { KubernetesFields, PodPlan } from '../../../pod/index.ts';
import type { AgentCode } from '../agent-code.ts';
import {
  AGENT,
  AGENT_FOLDER,
  BIN_FOLDER,
  BUSYBOX,
  CODE_FOLDER,
  containersOf,
  FOLDERS,
  GATED_VARIABLE,
  INSTALLER,
  kubeletVariable,
  POD_IP_VARIABLE,
  STEPS_FOLDER,
  VOLUMES_FOLDER,
} from '../layout.ts';
import { dnsLabel } from '../names.ts';
import { asHook, gateScript, installScript } from '../scripts.ts';
import { BIN_VOLUME, NON_ROOT_UID, stepVolume } from './step-container.ts';
import { kubeletSource, verbatim } from './variables.ts';
import type { PodVolumes } from './volumes.ts';

const [AGENT_VOLUME, CODE_VOLUME] = ['windlass-agent', 'windlass-code'];

export function addedVolumes(plan: PodPlan, { configMap }: AgentCode): KubernetesFields[] {
  const empty = [BIN_VOLUME, AGENT_VOLUME, ...containersOf(plan).map((_, index) => stepVolume(index))];
  const code = configMap === undefined ? [] : [{ name: CODE_VOLUME, configMap: { name: configMap } }];
  return [...empty.map((name) => ({ name, emptyDir: {} })), ...code];
}

/** As an init container it costs a second. Otherwise it must be the pod's first container. */
export function installer(plan: PodPlan, code: AgentCode, isInit: boolean): KubernetesFields {
  const { busybox } = code;
  const script = installScript(busybox, FOLDERS);
  const { hook, main } = asHook(script, busybox, FOLDERS);
  return {
    ...common(plan, code, undefined),
    name: INSTALLER,
    image: code.shimImage,
    command: [busybox, 'sh', '-c', verbatim(isInit ? script : main)],
    lifecycle: isInit ? undefined : { postStart: { exec: { command: [busybox, 'sh', '-c', hook] } } },
    volumeMounts: sharedMounts(plan, false),
  };
}

/** With `user`, the agent makes files that a step will take for its own. */
export function agent(plan: PodPlan, code: AgentCode, volumes: PodVolumes, user: number | undefined): KubernetesFields {
  const fields = containersOf(plan).flatMap(({ name, env }, index) =>
    env.flatMap((variable, place) => {
      const valueFrom = kubeletSource(variable);
      const resource = valueFrom?.resourceFieldRef as { containerName?: string } | undefined;
      const own = resource && {
        resourceFieldRef: { ...resource, containerName: resource.containerName || dnsLabel(name) },
      };
      return valueFrom ? { name: kubeletVariable(index, place), valueFrom: own ?? valueFrom } : [];
    }),
  );
  return {
    ...common(plan, code, user),
    name: AGENT,
    image: code.agentImage,
    command: ['node', code.main],
    env: [
      { name: POD_IP_VARIABLE, valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
      ...['HOME', 'TMPDIR'].map((name) => ({ name, value: AGENT_FOLDER })),
      ...(isGated(plan) ? [{ name: GATED_VARIABLE, value: 'true' }] : []),
      ...fields,
    ],
    lifecycle: isGated(plan)
      ? { postStart: { exec: { command: [BUSYBOX, 'sh', '-c', gateScript(FOLDERS)] } } }
      : undefined,
    volumeMounts: [
      ...sharedMounts(plan, true),
      ...(code.configMap === undefined ? [] : [{ name: CODE_VOLUME, mountPath: CODE_FOLDER, readOnly: true }]),
      ...volumes.forAgent.map((volume) => ({
        name: volumes.nameOf(volume),
        mountPath: `${VOLUMES_FOLDER}/${dnsLabel(volume)}`,
      })),
    ],
  };
}

/** The plan's containers can't be made until the agent has fetched what they mount. */
export function isGated({ artifacts = [] }: PodPlan): boolean {
  return artifacts.length > 0;
}

function common({ cluster }: PodPlan, code: AgentCode, user: number | undefined): KubernetesFields {
  const ofPod = cluster?.spec.securityContext as { runAsUser?: number; seccompProfile?: unknown } | undefined;
  // Our own image has a user, and leaves the choice to a cluster that assigns them.
  const runAsUser =
    user ?? (ofPod?.runAsUser || (code.configMap !== undefined || ofPod?.runAsUser === 0 ? NON_ROOT_UID : undefined));
  return {
    imagePullPolicy: code.configMap === undefined ? undefined : 'IfNotPresent',
    ...cluster?.helpers,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: {
      runAsUser,
      runAsNonRoot: runAsUser !== 0,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
      seccompProfile: ofPod?.seccompProfile ?? { type: 'RuntimeDefault' },
      ...(cluster?.helpers?.securityContext as object | undefined),
    },
  };
}

function sharedMounts(plan: PodPlan, readOnly: boolean): KubernetesFields[] {
  return [
    { name: BIN_VOLUME, mountPath: BIN_FOLDER, readOnly },
    { name: AGENT_VOLUME, mountPath: AGENT_FOLDER },
    ...containersOf(plan).map((_, index) => ({ name: stepVolume(index), mountPath: `${STEPS_FOLDER}/${index}` })),
  ];
}
