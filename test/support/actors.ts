// Pods on the mock runtime whose containers act out their `args`.
import { createMockDriver } from '../../src/runtimes/mock/index.ts';

/**
 * - `say` is printed, and `write` is the content of every output.
 * - `sleep` is in seconds, and one that is `unready` never gets ready, nor ends unless it sleeps.
 * - `exit` is the exit code, which is 1 while `try` is below `flaky`. With `error`, the container can't start.
 */
export const argsFor = (acts) => Object.entries(acts).flatMap(([act, value]) => [act, String(value)]);

const textOf = (value) =>
  [value]
    .flat()
    .map((part) => part.text ?? part.path ?? part)
    .join('');

/** A lone argument is both said and written. */
function partOf({ args = [] }) {
  const words = args.map(textOf);
  if (words.length === 1) return { say: words[0], write: words[0] };
  return Object.fromEntries(words.flatMap((word, index) => (index % 2 ? [] : [[word, words[index + 1]]])));
}

function actOf(part, container, plan, lastsMs) {
  const exitCode = Number(part.try) < Number(part.flaky) ? 1 : Number(part.exit ?? 0);
  const serves = (plan.daemon || plan.sidecars.includes(container)) && part.sleep === undefined && exitCode === 0;
  const written = (outputs = []) =>
    new Map(part.write === undefined ? [] : outputs.map(({ name }) => [name, part.write]));
  return {
    error: part.error,
    exitCode: serves ? undefined : exitCode,
    durationMs: part.sleep === undefined ? (part.unready ? Infinity : lastsMs) : part.sleep * 1000,
    unloggedStdout: `${part.say ?? ''}\n`,
    outputs: written(container.outputs),
    podOutputs: written(exitCode ? [] : plan.outputs?.filter(({ name }) => !name.startsWith('/'))),
    artifacts: new Map(container.artifacts?.map(({ name }) => [name, undefined])),
  };
}

/** `direct` may change a part, one with no `sleep` takes `lastsMs`, and `onStart` hears of each as it is played. */
export function actors(clock, { direct = (part) => part, lastsMs = 0, onStart, addressOf }) {
  const mock = createMockDriver(clock);
  const run = async (plan, attempt) => {
    const containers = [...plan.initContainers, ...plan.sidecars, ...plan.containers];
    const parts = new Map(containers.map((container) => [container.name, direct(partOf(container))]));
    const acts = new Map(containers.map((each) => [each.name, actOf(parts.get(each.name), each, plan, lastsMs)]));
    const result = await mock.run(plan, {
      ...attempt,
      script: { clock, acts },
      onContainerStart(container) {
        onStart(container, parts.get(container.name), plan, attempt);
        attempt.onContainerStart(container);
      },
      onReady: () => [...parts.values()].some(({ unready }) => unready) || attempt.onReady(addressOf(attempt)),
    });
    // To a dialect they are real, so that their artifacts are too.
    return { ...result, containers: result.containers.map((each) => ({ ...each, mocked: undefined })) };
  };
  return { ...mock, run };
}
