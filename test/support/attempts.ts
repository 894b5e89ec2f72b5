import type { PodAttempt, PodDriver, PodPlan } from '../../src/pod/index.ts';

/** Starts a pod on any driver, and records what it logs and tells. */
export function startPod(driver: PodDriver, plan: PodPlan, given: Partial<PodAttempt> & Pick<PodAttempt, 'id'>) {
  const [stop, hurry] = [new AbortController(), new AbortController()];
  const logs: Record<string, string> = {};
  const events: string[] = [];
  const running = driver.run(plan, {
    signal: stop.signal,
    hurry: hurry.signal,
    finished: [],
    openLog: ({ name }) => ({
      write: (_stream, chunk) => void (logs[name] = (logs[name] ?? '') + chunk.toString()),
      end: () => undefined,
    }),
    onContainerStart: ({ name }) => void events.push(`start ${name}`),
    onContainerEnd: async ({ name }) => void events.push(`end ${name}`),
    onReady: (ip) => void events.push(`ready ${ip}`),
    ...given,
  });
  const { name } = plan;
  const result = running.then((ended) => {
    const states = Object.fromEntries(ended.containers.map((each) => [each.name, each.state]));
    return { ...ended, states, logs, events, name };
  });
  return { id: given.id, name, result, logs, events, stop, hurry };
}
