import { expect, test } from 'vitest';
import { Scheduler, SubmissionRefused } from './index.ts';

const START = Date.parse('2024-01-01T00:00:30Z');
const workflowSpec = { entrypoint: 'a', templates: [{ name: 'a', container: { image: 'i' } }] };

/** A CronWorkflow that is due each minute, kept in memory, on a clock that the test moves. */
async function scheduled(spec = {}) {
  let now = START;
  const timers = new Set<{ time: number; callback: () => void }>();
  const clock = {
    now: () => now,
    at(time, callback) {
      const timer = { time, callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
  };
  const metadata = { name: 'tick', namespace: 'ns', uid: 'u', annotations: { team: 'blue' } };
  const world = {
    cron: { metadata, spec: { schedules: ['* * * * *'], timezone: 'UTC', workflowSpec, ...spec }, status: undefined },
    workflows: [],
    submitted: [],
    errors: [],
    faults: [],
    /** The minute of each start. */
    starts: () => world.submitted.map(({ metadata: { name } }) => (name.slice(5) * 1000 - START + 30_000) / 60_000),
    async pass(seconds) {
      for (let second = 0; second < seconds; second++) {
        now += 1000;
        for (const timer of timers) if (timer.time <= now && timers.delete(timer)) timer.callback();
        await scheduler.settled();
      }
    },
    end(succeeded) {
      for (const workflow of world.workflows) workflow.end ??= { succeeded, at: now };
      scheduler.refresh(metadata);
      return scheduler.settled();
    },
    edit(changes) {
      scheduler.set((world.cron = { ...world.cron, spec: { ...world.cron.spec, ...changes } }));
      return scheduler.settled();
    },
    async restart(downSeconds, changes = {}) {
      await scheduler.stop();
      now += downSeconds * 1000;
      scheduler = new Scheduler(host, clock);
      await world.edit(changes);
    },
  };
  const host = {
    workflowsOf: async () => structuredClone(world.workflows),
    async submit(_, workflow) {
      if (world.faults.length > 0) throw world.faults.shift();
      world.submitted.push(workflow);
      world.workflows.push({ name: workflow.metadata.name, uid: `uid-${workflow.metadata.name}` });
      return `uid-${workflow.metadata.name}`;
    },
    async terminate(_, { uid }) {
      world.workflows.find((workflow) => workflow.uid === uid).end = { succeeded: false, at: now };
    },
    async delete(_, { uid }) {
      world.workflows = world.workflows.filter((workflow) => workflow.uid !== uid);
    },
    async save(_, status, annotations) {
      Object.assign(metadata.annotations, annotations);
      world.cron = { ...world.cron, status };
    },
    onError: (_, error) => world.errors.push(error.message),
  };
  let scheduler = new Scheduler(host, clock);
  await world.edit({});
  return world;
}

test("starts upstream's Workflow on each minute, once however many schedules name it", async () => {
  const world = await scheduled({ schedules: ['* * * * *', '*/2 * * * *'], workflowMetadata: { labels: { a: 'b' } } });
  await world.pass(150);
  expect(world.starts()).toEqual([1, 2, 3]);
  expect(world.submitted[0]).toMatchObject({
    metadata: {
      name: 'tick-1704067260',
      labels: { a: 'b', 'workflows.argoproj.io/cron-workflow': 'tick' },
      annotations: { 'workflows.argoproj.io/scheduled-time': '2024-01-01T00:01:00Z' },
      ownerReferences: [{ kind: 'CronWorkflow', uid: 'u' }],
    },
    spec: workflowSpec,
  });
  expect(world.cron.status).toMatchObject({ lastScheduledTime: '2024-01-01T00:03:00Z', active: { length: 3 } });
});

test('Forbid passes over a start, and makes it up within the deadline', async () => {
  const world = await scheduled({ concurrencyPolicy: 'Forbid', startingDeadlineSeconds: 20 });
  await world.pass(120);
  await world.end(true);
  expect(world.starts()).toEqual([1]);
  await world.pass(100);
  await world.end(true);
  expect(world.starts()).toEqual([1, 3, 4]);
});

test('Replace terminates what is running', async () => {
  const world = await scheduled({ concurrencyPolicy: 'Replace' });
  await world.pass(90);
  expect(world.workflows.map(({ end }) => end?.succeeded)).toEqual([false, undefined]);
});

test.each([
  ['the last, within the deadline', { startingDeadlineSeconds: 30 }, [1, 61]],
  ['none past the deadline', { startingDeadlineSeconds: 5 }, [1]],
  ['none with no deadline', {}, [1]],
  ['none of a schedule that changed', { startingDeadlineSeconds: 30, schedules: ['1 * * * *'] }, [1]],
])('of the starts missed while down, makes %s', async (_, changes, expected) => {
  const world = await scheduled();
  await world.pass(30);
  await world.restart(3610, changes);
  expect(world.starts()).toEqual(expected);
});

test('counts ends across a restart, keeps to the history limits, and stops by its strategy', async () => {
  const world = await scheduled({
    successfulJobsHistoryLimit: 1,
    stopStrategy: { expression: 'cronworkflow.failed >= 2' },
  });
  for (const succeeded of [true, true, false, false, true]) {
    await world.pass(60);
    await world.restart(0);
    await world.end(succeeded);
  }
  expect(world.cron.status).toMatchObject({ phase: 'Stopped', succeeded: 2, failed: 2, active: [] });
  expect(world.workflows.map(({ name }) => name)).toEqual(['tick-1704067320', 'tick-1704067440']);
});

test.each([
  ['{{= cronworkflow.lastScheduledTime == nil || cronworkflow.lastScheduledTime.Minute() < 2 }}', [1, 2]],
  ['{{cronworkflow.annotations.team}} == blue && {{cronworkflow.failed}} < 1', [1, 2, 3]],
  ["{{= cronworkflow.name == 'tock' }}", []],
])('when %s', async (when, expected) => {
  const world = await scheduled({ when });
  await world.pass(150);
  expect([world.starts(), world.cron.status.conditions]).toEqual([expected, []]);
});

test('nothing starts while it is suspended or invalid, or for that time afterwards', async () => {
  const world = await scheduled({ suspend: true });
  await world.pass(60);
  await world.edit({ suspend: false, timezone: 'Mars/Olympus' });
  await world.pass(60);
  expect(world.cron.status.conditions).toMatchObject([{ type: 'SpecError', message: expect.stringContaining('Mars') }]);
  await world.edit({ timezone: 'UTC' });
  await world.pass(60);
  expect([world.starts(), world.cron.status.conditions]).toEqual([[3], []]);
});

test('a start that the host failed to make is tried again, and one that it refused is counted once', async () => {
  const world = await scheduled({ startingDeadlineSeconds: 50 });
  world.faults.push(new Error('away'));
  await world.pass(40);
  expect([world.starts(), world.errors]).toEqual([[1], ['away']]);
  world.faults.push(new SubmissionRefused('no such template'));
  await world.pass(60);
  await world.end(true);
  expect(world.starts()).toEqual([1]);
  expect(world.cron.status).toMatchObject({ failed: 1, conditions: [{ type: 'SubmissionError' }] });
});
