import { writeFileSync } from 'node:fs';
import {
  createDriver,
  LineBuffer,
  logByLine,
  Masker,
  type ConfigSource,
  type ContainerPlan,
  type ContainerResult,
  type PodAttempt,
  type PodPlan,
  type PodResult,
} from '../pod/index.ts';
import { containersOf, GATE, POD_IP_VARIABLE } from '../runtimes/kubernetes/layout.ts';
import type { Answer, Assignment, Transfer } from '../runtimes/kubernetes/protocol.ts';
import { errorMessage } from '../system/index.ts';
import { podArtifacts } from './artifacts.ts';
import type { Outbox } from './outbox.ts';
import { planInPod } from './plan.ts';
import { shimRuntime } from './runtime.ts';
import type { Shim } from './shim.ts';

export interface Workplace extends Pick<PodAttempt, 'signal' | 'hurry'> {
  readonly folder: string;
  readonly volumesFolder: string;
  /** In the order of `containersOf`. */
  readonly shims: readonly Shim[];
  readonly outbox: Outbox;
  readonly ask: (transfer: Transfer) => Promise<Answer>;
}

/** Runs a plan with the same driver as on any machine, reports all that happens, and ends the containers. */
export async function work(assignment: Assignment, place: Workplace): Promise<void> {
  const { folder, outbox } = place;
  const plan = planInPod(assignment, place.volumesFolder, process.env);
  const shims = new Map(
    containersOf(plan).flatMap(({ name }, index) => (place.shims[index] ? [[name, place.shims[index]]] : [])),
  );
  const { config, masker } = readConfig(assignment);
  const rootOf = (name: string) =>
    plan.volumes.flatMap((each) => (each.name === name && 'path' in each ? each.path : []));
  const openGate = (): void => writeFileSync(`${folder}/${GATE}`, '');
  const driver = createDriver({
    runtime: shimRuntime({
      ip: process.env[POD_IP_VARIABLE] ?? '127.0.0.1',
      shims,
      images: new Map(assignment.images),
      outputFiles: (plan.outputs ?? []).flatMap(({ volume, path }) => rootOf(volume).map((root) => `${root}/${path}`)),
      openGate,
    }),
    config,
    artifacts: podArtifacts(folder, config, place.ask),
    podsFolder: folder,
    claimFolders: { run: folder, home: folder },
    mapImage: (container) => container,
    logLines: () => new LineBuffer(masker),
  });

  const openLog: PodAttempt['openLog'] = ({ name: container }) =>
    logByLine(masker, (stream, lent) => {
      const lines = Buffer.from(lent);
      if (assignment.sendsLogs) outbox.add({ type: 'log', container, stream }, lines);
      const waits = [shims.get(container)?.log(stream, lines), outbox.room()].filter((wait) => wait !== undefined);
      return waits.length === 0 ? undefined : Promise.all(waits).then(() => undefined);
    });
  const byName = new Map(containersOf(plan).map((container) => [container.name, container]));
  const dismiss = (result: ContainerResult): void =>
    shims.get(result.name)?.dismiss(containerExitCode(result, byName.get(result.name), plan));
  // Whoever follows the containers' logs one after another must not be held up by one that a guard skipped.
  const passed = new Set<string>();
  const dismissEarlier = ({ after = [] }: ContainerPlan): void => {
    for (const earlier of after.flatMap((name) => (passed.has(name) ? [] : (byName.get(name) ?? [])))) {
      passed.add(earlier.name);
      shims.get(earlier.name)?.dismiss(0);
      dismissEarlier(earlier);
    }
  };

  const attempt: PodAttempt = {
    id: 'pod',
    signal: place.signal,
    hurry: place.hurry,
    finished: [],
    openLog,
    onContainerStart(container) {
      if (!plan.daemon) dismissEarlier(container);
      outbox.add({ type: 'start', container: container.name });
    },
    // No need to wait for the engine: if it is killed, the next hears of this again.
    onContainerEnd(result) {
      // A pod is ready, and gets a Service's traffic, only while all its containers run.
      if (!plan.daemon) dismiss(result);
      outbox.add({ type: 'end', result });
      return Promise.resolve();
    },
    onWaiting: (reason) => void outbox.add({ type: 'waiting', reason }),
    onReady: (ip) => void outbox.add({ type: 'ready', ip }),
  };
  const result = await driver.run(plan, attempt).catch((error: unknown): PodResult => ({
    outcome: 'error',
    message: `the pod's agent can't go on: ${errorMessage(error)}`,
    containers: [],
  }));
  openGate();
  result.containers.forEach(dismiss);
  outbox.add({ type: 'result', result, endsItself: place.shims.every(({ isPresent }) => isPresent) });
}

/** What makes the pod's phase agree with its result. */
function containerExitCode(
  { state, role, exitCode }: ContainerResult,
  container: ContainerPlan | undefined,
  plan: PodPlan,
): number {
  if (state === 'guarded' || role === 'sidecar' || (state === 'stopped' && plan.daemon)) return 0;
  if (state === 'exited') return container?.continueOnError ? 0 : (exitCode ?? 1);
  return exitCode || 1;
}

function readConfig(assignment: Assignment): { config: ConfigSource; masker: Masker } {
  const objects = assignment.config.map(({ kind, name, entries }) => ({
    kind,
    name,
    entries: new Map(entries.map(([key, value]) => [key, Buffer.from(value, 'base64')])),
  }));
  return {
    config: (ref) => objects.find(({ kind, name }) => kind === ref.kind && name === ref.name)?.entries,
    masker: new Masker(objects.flatMap(({ kind, entries }) => (kind === 'Secret' ? [...entries.values()] : []))),
  };
}
