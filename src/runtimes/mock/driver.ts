import {
  actOut,
  isGuarded,
  PodProgress,
  resolveValues,
  runContainers,
  type Act,
  type ActClock,
  type ContainerPlan,
  type PodAttempt,
  type PodDriver,
  type PodPlan,
  type PodResult,
  type PodView,
  type Value,
} from '../../pod/index.ts';
import { onAbort } from '../../system/index.ts';

/** From a range that is set aside for documentation, so that nothing answers there. */
const POD_IP = '192.0.2.1';
const SUCCEED: Act = {};

/** Touches no file and starts no process. A container that the attempt's script leaves out succeeds at once. */
export function createMockDriver(clock: ActClock): PodDriver {
  return { run: (plan, attempt) => runPod(plan, attempt, clock), remove: () => Promise.resolve() };
}

async function runPod(plan: PodPlan, attempt: PodAttempt, clock: ActClock): Promise<PodResult> {
  const progress = new PodProgress();
  const view: PodView = { ended: progress.ended, pathFor: (path) => path };
  const actOf = (name: string) => attempt.script?.acts.get(name) ?? SUCCEED;
  for (const result of attempt.finished) progress.ended.set(result.name, result);

  const stopListening = onAbort(attempt.signal, () => progress.halt({ outcome: 'stopped' }));
  const { timeoutMs } = plan;
  const cancelTimeout =
    timeoutMs === undefined ? undefined : clock.at(clock.now() + timeoutMs, () => progress.timeOut(timeoutMs));
  await runContainers(
    {
      plan,
      attempt,
      ip: POD_IP,
      async run(container, role, supervision) {
        const { name, label } = container;
        if (container.guards && (await isGuarded(container, view)))
          return { result: { name, label, role, state: 'guarded' } };
        checkLateValues(container, plan, view);
        return { result: await actOut(container, role, { act: actOf(name), clock, attempt }, supervision) };
      },
    },
    progress,
  );
  stopListening();
  cancelTimeout?.();

  const result = progress.result(plan);
  if (!plan.outputs) return result;
  const exited = result.containers.filter(({ state }) => state === 'exited');
  const written = new Map(exited.flatMap(({ name }) => [...(actOf(name).podOutputs ?? [])]));
  return { ...result, outputs: [...written].map(([name, value]) => ({ name, value })) };
}

/** Fails as a real container would, if it reads an output that an earlier one didn't write. */
function checkLateValues(container: ContainerPlan, { files, containers }: PodPlan, view: PodView): void {
  if (containers.length === 1) return;
  const { name, image, command = [], args = [], workingDir = '', env } = container;
  const values: Value[] = [image, ...command, ...args, workingDir];
  for (const variable of env) if ('value' in variable) values.push(variable.value);
  for (const file of files) if (file.container === name && file.content) values.push(file.content);
  resolveValues(values, view);
}
