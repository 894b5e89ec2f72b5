import { posix } from 'node:path';
import { clusterPod, planHostAliases, type PodFacts } from '../../dialect/index.ts';
import type { ContainerPlan, PodPlan } from '../../pod/index.ts';
import type { Setup } from '../bind/call.ts';
import { podMetadata } from '../bind/metadata.ts';
import type { BoundTask } from '../bind/task.ts';
import {
  ARTIFACTS_OUTPUT,
  CREDENTIALS_FOLDER,
  HOME_FOLDER,
  RESULTS_FOLDER,
  RUN_FOLDER,
  TASK_ARTIFACTS_FILE,
} from '../layout.ts';
import type { Identity } from '../names.ts';
import { resolverFor } from '../variables/resolver.ts';
import { credentialsOf } from './credentials.ts';
import { planResources, type AddedStep } from './resource-steps.ts';
import { planSidecar, planStep } from './step.ts';
import { isolatedWorkspaces, planVolumes, STEP_MOUNTS, stored } from './volumes.ts';

const FOLDERS = [HOME_FOLDER, CREDENTIALS_FOLDER, RESULTS_FOLDER, RUN_FOLDER, posix.dirname(TASK_ARTIFACTS_FILE)].map(
  stored,
);

/** The parts of a `podTemplate` that a plan has fields for. */
const PLANNED = { env: undefined, volumes: undefined, hostAliases: undefined, imagePullSecrets: undefined };

/** The pod of one attempt at a TaskRun. `prefix` comes before a step's name in the label of its log lines. */
export function planPod(task: BoundTask, identity: Identity, prefix: string, setup: Setup): PodPlan {
  const { definition, settings } = task.call;
  const { serviceAccountName, podTemplate } = settings;
  const pod: PodFacts = {
    ...identity,
    ...podMetadata(task.call),
    serviceAccountName: serviceAccountName?.value ?? 'default',
    securityContext: podTemplate?.securityContext,
    onCluster: setup.options.onCluster,
  };
  const site = { task, pod, prefix, isolated: isolatedWorkspaces(task) };
  const steps = task.steps.map((step) => planStep(step, site));
  const sidecars = task.sidecars.map((sidecar) => planSidecar(sidecar, site));
  const resources = planResources(task);
  const added = (step: AddedStep): ContainerPlan => ({
    ...step,
    name: `step-${step.name}`,
    label: prefix + step.name,
    image: setup.run?.options.gitImage ?? '',
    mounts: [...STEP_MOUNTS, ...step.mounts],
    runAsUser: pod.securityContext?.runAsUser,
    runAsGroup: pod.securityContext?.runAsGroup,
  });
  const inOrder = [
    ...resources.before.map(added),
    ...steps.map(({ container }) => container),
    ...resources.after.map(added),
  ];

  const { logins, pullSecrets } = credentialsOf(settings, setup);
  const credentials = logins.length > 0 ? { logins, at: stored(CREDENTIALS_FOLDER) } : undefined;
  const resolve = resolverFor(() => task.bindings);
  const ownPullSecrets = podTemplate?.imagePullSecrets?.map(({ name }) => resolve.string(name)) ?? [];
  return {
    name: identity.name,
    volumes: [...planVolumes(task, pod, setup), ...resources.volumes],
    files: [...FOLDERS, ...resources.folders, ...[...steps, ...sidecars].flatMap(({ files }) => files)],
    initContainers: [],
    sidecars: sidecars.map(({ container }) => container),
    containers: inOrder.map((container, index) => {
      const previous = inOrder[index - 1];
      return { ...container, credentials, after: previous && [previous.name] };
    }),
    outputs: [
      ...(definition.spec.results ?? []).map(({ name }) => ({
        name: name.value,
        ...stored(`${RESULTS_FOLDER}/${name.value}`),
      })),
      { name: ARTIFACTS_OUTPUT, ...stored(TASK_ARTIFACTS_FILE) },
      ...resources.reports,
    ],
    pullSecrets: ownPullSecrets.length > 0 ? ownPullSecrets : pullSecrets,
    timeoutMs: settings.timeout || undefined,
    cluster: pod.onCluster ? clusterPod(pod, { ...podTemplate, ...PLANNED }, resolve) : undefined,
    hostAliases: planHostAliases(podTemplate?.hostAliases, resolve),
  };
}
