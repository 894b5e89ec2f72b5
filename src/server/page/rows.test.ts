import { expect, test } from 'vitest';
import { run } from '../../../test/support/in-process.ts';
import { scratchFolder } from '../../../test/support/windlass.ts';
import { dialectOf } from '../../engine/dialects.ts';
import { withStore } from '../../engine/index.ts';
import { History } from '../../kernel/index.ts';
import { RowFeed } from './rows.ts';

async function journalOf(content) {
  const home = scratchFolder();
  expect((await run(content, { home })).errors).toEqual([]);
  return withStore(async (store) => {
    const [stored] = store.runs.newest(1);
    const { outline } = await dialectOf(stored.dialect);
    const events = [];
    store.replayOf(stored).catchUp(events);
    return { events, feed: () => new RowFeed(outline, stored.createdAt) };
  }, home);
}

/** `parent/name role state stage <awaited` */
function described(rows) {
  const names = new Map(rows.map(([id, , , name]) => [id, id === 0 ? '' : name]));
  return rows
    .slice(1)
    .map(([, , parent, name, role, state, , , stage, after]) =>
      [
        `${names.get(parent)}/${name}`,
        role,
        state,
        stage > 0 && (stage > 9 ? 'last' : stage),
        ...after.map((id) => `<${names.get(id)}`),
      ]
        .filter(Boolean)
        .join(' '),
    );
}

const shell = (name, source, more = {}) => ({ name, script: { image: 'alpine', command: ['sh'], source }, ...more });
const WORKFLOW = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Workflow',
  metadata: { name: 'w' },
  spec: {
    entrypoint: 'main',
    onExit: 'pass',
    templates: [
      {
        name: 'main',
        dag: {
          tasks: [
            { name: 'inner', template: 'inner', depends: 'each' },
            { name: 'each', template: 'pass', withItems: ['x'] },
          ],
        },
      },
      { name: 'inner', steps: [[{ name: 'flaky', template: 'fail' }], [{ name: 'never', template: 'pass' }]] },
      shell('pass', 'true'),
      shell('fail', 'false', { retryStrategy: { limit: 1 } }),
    ],
  },
};

const task = (name, more = {}) => ({
  name,
  taskSpec: { results: [{ name: 'r' }], steps: [{ image: 'alpine', script: 'echo > $(results.r.path)' }] },
  ...more,
});
const PIPELINE_RUN = {
  apiVersion: 'tekton.dev/v1',
  kind: 'PipelineRun',
  metadata: { name: 'p' },
  spec: {
    pipelineSpec: {
      tasks: [
        task('a'),
        task('b', { params: [{ name: 'p', value: '$(tasks.a.results.r)' }] }),
        task('c', { runAfter: ['a', 'b'] }),
      ],
      finally: [task('z')],
    },
  },
};
const PIPELINE_ROWS = [
  '/a task succeeded',
  '/b task succeeded <a',
  '/c task succeeded <a <b',
  '/z task succeeded last',
];

test.each([
  [
    'a Workflow',
    WORKFLOW,
    [
      '/inner group failed <each',
      '/each fan succeeded',
      '/onExit task succeeded last',
      'inner/flaky retry failed',
      'inner/never task unstarted 1',
      'each/each(0:x) task succeeded',
      'flaky/flaky(0) task failed',
      'flaky/flaky(1) task failed',
    ],
  ],
  ['a PipelineRun', PIPELINE_RUN, PIPELINE_ROWS],
])('%s has its edges, and its deltas add up to the whole at every event', async (_, content, expected) => {
  const { events, feed } = await journalOf(content);
  const [history, live, held] = [new History(), feed(), []];
  for (const event of events) {
    history.apply(event);
    for (const row of live.changes(history, 'running')) held[row[0]] = row;
    expect(described(held).sort()).toEqual(described(feed().changes(history, 'running')).sort());
    expect(live.changes(history, 'running')).toEqual([]);
  }
  expect(described(held).sort()).toEqual(expected.toSorted());
});

test("a PipelineRun whose journal has no plan gets its edges from the Pipeline's text", async () => {
  const { events, feed } = await journalOf(PIPELINE_RUN);
  const history = new History(events.filter(({ type, name }) => type !== 'note' || name !== 'plan'));
  expect(described(feed().changes(history, 'running'))).toEqual(PIPELINE_ROWS);
});
