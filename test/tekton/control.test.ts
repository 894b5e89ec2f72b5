import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project, until } from '../support/windlass.ts';
import { conditionOf, named, pipelineRun, resultsOf, sh, skipsOf, task } from './build.ts';

const W = '$(workspaces.w.path)';
const note = (text: string) => `echo ${text} >> ${W}/trace`;
const WAIT = `touch ${W}/waiting; until [ -e ${W}/go ]; do sleep 0.05; done`;

/** Starts the pipeline on the project's folder, and waits until a step has reached `WAIT`. */
async function held(spec, more = {}) {
  const here = project({ 'p.yaml': pipelineRun({ ...spec, workspaces: [{ name: 'w' }] }, more), trace: '' });
  const engine = here.startRun('p.yaml', '-w', 'w=.');
  const trace = () => readFileSync(`${here.folder}/trace`, 'utf8').split('\n').filter(Boolean);
  if (!more.status) await until(() => existsSync(`${here.folder}/waiting`));
  return { ...here, engine, trace, release: () => writeFileSync(`${here.folder}/go`, '') };
}

const cell = `${note('$(params.n)')}; if [ $(params.n) = b ]; then until grep -q c ${W}/trace; do sleep 0.05; done; ${WAIT}; fi`;

test.each([
  [
    'a later step',
    { tasks: [{ name: 't', taskSpec: { steps: [sh(note('one')), sh(`${note('two')}; ${WAIT}`)] } }] },
    ['one', 'two', 'two'],
  ],
  [
    'a retry',
    {
      tasks: [
        task('t', `${note('try$(context.task.retry-count)')}; test $(context.task.retry-count) = 1; ${WAIT}`, {
          retries: 1,
        }),
      ],
    },
    ['try0', 'try1', 'try1'],
  ],
  [
    'finally',
    { tasks: [task('t', note('task'))], finally: [task('f', `${note('$(tasks.status)')}; ${WAIT}`)] },
    ['task', 'Succeeded', 'Succeeded'],
  ],
])('a run that is killed in %s resumes there', async (_, spec, trace) => {
  const run = await held(spec);
  await run.engine.kill();
  run.release();
  expect((await run.windlass('resume', 'pr')).code).toBe(0);
  expect(run.trace()).toEqual(trace);
});

test('a run that is killed in a matrix reruns only the unfinished combination, and gathers all', async () => {
  const script = `${cell}; printf $(params.n) > $(results.r.path)`;
  const tasks = [task('m', script, { matrix: { params: named({ n: ['a', 'b', 'c'] }) } })];
  const run = await held({ tasks, results: named({ all: '$(tasks.m.results.r[*])' }) });
  await until(async () => (await run.windlass('get', 'pr')).stdout.match(/✓ m-[02]/g)?.length === 2);
  await run.engine.kill();
  run.release();
  expect(resultsOf(await run.windlass('resume', 'pr', '-o', 'json'))).toEqual({ all: ['a', 'b', 'c'] });
  expect(run.trace().sort()).toEqual(['a', 'b', 'b', 'c']);
});

test.each([
  [['stop'], ['last'], 'PipelineRun was gracefully cancelled'],
  [['stop', '--graceful'], ['ended', 'last'], 'PipelineRun was gracefully stopped'],
  [['terminate'], [], 'PipelineRun was stopping'],
])('after %j the run is Cancelled, having done %j', async (command, trace, skipReason) => {
  const tasks = [task('slow', `${WAIT}; ${note('ended')}`), task('next', note('next'), { runAfter: ['slow'] })];
  const run = await held({ tasks, finally: [task('last', note('last'))] });
  const status = () => run.windlass('get', 'pr', '-o', 'json').then(conditionOf);
  expect(await status()).toMatchObject({ status: 'Unknown', reason: 'Running' });
  await run.windlass(...command, 'pr');
  if (command.includes('--graceful')) {
    await until(async () => (await status()).reason === 'StoppedRunningFinally');
    run.release();
  }
  const ended = await run.engine.ended;
  expect([conditionOf(ended).reason, run.trace(), skipsOf(ended).next]).toEqual(['Cancelled', trace, skipReason]);
});

test('a pending run waits for resume', async () => {
  const run = await held({ tasks: [task('t', note('ran'))] }, { status: 'PipelineRunPending' });
  await until(async () =>
    (await run.windlass('get', 'pr', '-o', 'json')).stdout.includes('"reason": "PipelineRunPending"'),
  );
  expect(run.trace()).toEqual([]);
  await run.windlass('resume', 'pr');
  expect([(await run.engine.ended).code, run.trace()]).toEqual([0, ['ran']]);
});
