// Where things are inside a pod. The engine, the agent and the shim all go by this.
import type { ContainerPlan, EnvVar, PodPlan } from '../../pod/index.ts';

export const INSTALLER = 'windlass-shim';
export const AGENT = 'windlass-agent';

/** Holds a static busybox, so that a step's image needs no shell. Every container has it. */
export const BIN_FOLDER = '/windlass/bin';
export const BUSYBOX = `${BIN_FOLDER}/busybox`;
/** A container's own pipes to the agent, which no other container of the plan can see. */
export const STEP_FOLDER = '/windlass/step';
export const STEP_PIPES = ['orders', 'asides', 'reports', 'stdout', 'stderr', 'log-stdout', 'log-stderr'] as const;

// The rest is as the agent sees it.
/** Has each container's `STEP_FOLDER`, under its place in `containersOf`. */
export const STEPS_FOLDER = '/windlass/steps';
/** Has the plan's volumes that the agent reads or writes. */
export const VOLUMES_FOLDER = '/windlass/volumes';
export const AGENT_FOLDER = '/windlass/agent';
export const CODE_FOLDER = '/windlass/code';
/** In `AGENT_FOLDER`: a pipe into which each connection writes its name. */
export const DOOR = 'door';
/** In `AGENT_FOLDER`: appears when the input artifacts are in place. */
export const GATE = 'gate';

/** What the agent exits with when it has held the containers back for too long, with no engine to say what for. */
export const FORSAKEN_CODE = 75;

/** Set for an agent that holds the containers back. */
export const GATED_VARIABLE = 'WINDLASS_GATED';
export const POD_IP_VARIABLE = 'WINDLASS_POD_IP';

/** In the order in which they stand in the real pod, and are numbered there. */
export function containersOf({ initContainers, sidecars, containers }: PodPlan): ContainerPlan[] {
  return [...initContainers, ...containers, ...sidecars];
}

/** Only the kubelet knows its value, which it gives to the agent under the name `kubeletVariable`. */
export function isFromKubelet(variable: EnvVar): boolean {
  return variable.cluster !== undefined || 'field' in variable;
}

export function kubeletVariable(containerIndex: number, variableIndex: number): string {
  return `WINDLASS_FIELD_${containerIndex}_${variableIndex}`;
}

export const FOLDERS = { bin: BIN_FOLDER, steps: STEPS_FOLDER, agent: AGENT_FOLDER };
