import { expect, test } from 'vitest';
import { dag, globalsOf, parameters, phasesOf, steps, workflow } from '../argo/workflows.ts';
import { SAY, say, Stage } from './stage.ts';

const flow = (main, spec = {}, ...more) => workflow([main, SAY, ...more], spec);
const after = (...dependencies) => ({ dependencies });
const fixed = (name, more = {}) => ({ name, container: { image: 'actor', args: [name] }, ...more });
const out = (task) => `{{tasks.${task}.outputs.parameters.r}}`;

async function failed(content, options) {
  const stage = new Stage();
  expect((await stage.start(content, options)).phase).toBe('failed');
  return stage;
}

test('only what failed runs again, with what was omitted for it and the exit handler', async () => {
  const tasks = [say('a'), say('b', `b${out('a')}`, after('a')), say('c', 'c', after('b')), say('d')];
  const bye = { name: 'bye', container: { image: 'actor', args: ['{{workflow.status}}'] } };
  const stage = await failed(flow(dag('main', tasks), { onExit: 'bye' }, bye), { broken: ['ba'] });
  expect(await stage.retry()).toMatchObject({
    phase: 'succeeded',
    ran: ['Succeeded', 'ba', 'c'],
    reused: ['a', 'd'],
    reasons: { b: 'it failed' },
    followers: ['run.onExit'],
  });
  expect(await stage.retry()).toBeUndefined();
});

test("a loop's failed items run alone, and what is gathered keeps the items' order", async () => {
  const loop = say('each', '{{item}}', { withSequence: { count: '300' } });
  const stage = await failed(flow(dag('main', [loop, say('sum', out('each'), after('each'))])), {
    broken: ['7', '250'],
  });
  const { ran, events } = await stage.retry();
  expect(ran.slice(0, 2)).toEqual(['250', '7']);
  expect(JSON.parse(ran[2]).map(Number)).toEqual([...Array(300).keys()]);
  expect(events.length).toBeLessThan(20);
});

test('items that go on half way still keep to the parallelism', async () => {
  const inner = { ...steps('inner', [say('x', 'ok'), say('y', 'bad')]) };
  const main = steps('main', [{ name: 'each', template: 'inner', withItems: [1, 2, 3, 4, 5] }], { parallelism: 2 });
  const stage = await failed(flow(main, {}, inner), { broken: ['bad'] });
  stage.mostAtOnce = 0;
  expect([(await stage.retry()).ran, stage.mostAtOnce]).toEqual([Array(5).fill('bad'), 2]);
});

const BEFORE = [say('a'), say('b', 'b', after('a')), say('c', 'c', after('b')), say('z')];
const edited = (changes) => BEFORE.flatMap((task) => changes[task.name] ?? task);

test.for([
  ['an argument', { a: say('a', 'A') }, ['A', 'b', 'c', 'z'], { a: 'its command changed' }, []],
  ['an added task', { b: [BEFORE[1], say('n')] }, ['n', 'z'], { n: 'it has not run yet' }, []],
  ['a removed task', { c: [] }, ['z'], {}, ['c']],
  ['a renamed task', { c: say('k', 'c', after('b')) }, ['c', 'z'], { k: 'it has not run yet' }, ['c']],
  ['a dependency', { b: say('b') }, ['b', 'c', 'z'], { b: 'what it waits for changed' }, []],
  ['a when', { b: { ...BEFORE[1], when: 'false' } }, ['c', 'z'], { b: 'it will now be skipped' }, []],
  ['a when that still holds', { b: { ...BEFORE[1], when: 'true' } }, ['z'], {}, []],
])('an edit of %s reruns what it changed, and what depends on that', async ([, changes, ran, reasons, removed]) => {
  const stage = await failed(flow(dag('main', BEFORE)), { broken: ['z'] });
  const retried = await stage.retry(flow(dag('main', edited(changes))));
  expect(retried).toMatchObject({ phase: 'succeeded', ran, removed });
  const { z, ...others } = retried.reasons;
  expect([z, others]).toEqual(['it failed', reasons]);
  expect(new Set(Object.keys(phasesOf(retried.resource)))).toEqual(
    new Set(['run', ...edited(changes).map(({ name }) => name)]),
  );
});

test('a parameter changes only the items and steps that read it', async () => {
  const main = dag('main', [say('a'), say('each', '{{item}}', { withParam: '{{workflow.parameters.list}}' })]);
  const content = flow(main, { arguments: { parameters: parameters({ list: '["p","q","r"]' }) } });
  const stage = await failed(content, { broken: ['q'] });
  const { ran, removed, resource } = await stage.retry(content, { params: { list: '["p","s"]' } });
  expect([ran, removed]).toEqual([['s'], ['each/each(2:r)']]);
  expect(Object.keys(phasesOf(resource)).sort()).toEqual(['a', 'each', 'each(0:p)', 'each(1:s)', 'run']);
});

test("with upstream's meaning, parameters change only what failed, and a selector restarts more", async () => {
  const tasks = ['a', 'b', 'c'].map((name) => say(name, `${name}{{workflow.parameters.p}}`));
  const content = flow(dag('main', tasks), { arguments: { parameters: parameters({ p: '1' }) } });
  const stage = await failed(content, { broken: ['c1'] });
  const selecting = (nodeFieldSelector) => ({ nodeFieldSelector, restartSuccessful: true, keepsChanged: true });
  expect((await stage.retry(content, { params: { p: '2' }, keepsChanged: true })).ran).toEqual(['c2']);
  expect((await stage.retry(undefined, selecting('templateName=say,displayName!=b,displayName!=c'))).ran).toEqual([
    'a2',
  ]);
  expect((await stage.retry(undefined, selecting('inputs.parameters.text.value==b2'))).ran).toEqual(['b2']);
  expect(await stage.retry(undefined, { nodeFieldSelector: 'displayName=a' })).toBeUndefined();
  await expect(stage.retry(undefined, selecting('nonsense'))).rejects.toThrow('is no selector');
});

test('a failure that the author allows for stays, unless all are asked for', async () => {
  const flaky = {
    ...SAY,
    name: 'flaky',
    container: { image: 'actor', args: ['try{{retries}}'] },
    retryStrategy: { limit: 1 },
  };
  const groups = [say('lint', 'lint', { continueOn: { failed: true } }), say('f', '', { template: 'flaky' }), say('z')];
  const content = flow(steps('main', groups), {}, flaky);
  const broken = ['lint', 'try0', 'z'];
  expect((await (await failed(content, { broken })).retry()).ran).toEqual(['z']);
  const reordered = flow(steps('main', [groups[1], groups[0], groups[2]]), {}, flaky);
  expect((await (await failed(reordered, { broken })).retry(undefined, { allFailures: true })).ran).toEqual([
    'lint',
    'z',
  ]);
});

test('a task that used up its retries has them all again', async () => {
  const content = workflow([fixed('main', { retryStrategy: { limit: 2, backoff: { maxDuration: '1m' } } })]);
  const stage = await failed(content, { broken: ['main'] });
  expect(await stage.retry(undefined, { broken: ['main'] })).toMatchObject({
    phase: 'failed',
    ran: Array(3).fill('main'),
  });
});

test('a daemon starts again for what still needs it, and those that have used it stay', async () => {
  const groups = [{ name: 'db', template: 'db' }, say('a', 'a{{steps.db.ip}}'), say('b', 'b{{steps.db.ip}}')];
  const content = flow(steps('main', groups), {}, fixed('db', { daemon: true }));
  const stage = await failed(content, { broken: ['b10.0.0.1'] });
  expect(await stage.retry(content, { broken: ['b10.0.0.2'] })).toMatchObject({
    ran: ['b10.0.0.2', 'db'],
    reused: ['a'],
  });
  expect(await stage.retry(content)).toMatchObject({ phase: 'succeeded', ran: ['b10.0.0.3', 'db'] });
});

test('a daemon whose template is done stays done', async () => {
  const inner = steps('inner', [{ name: 'db', template: 'db' }, say('a')]);
  const main = steps('main', [{ name: 'in', template: 'inner' }, say('z')]);
  const stage = await failed(flow(main, {}, inner, fixed('db', { daemon: true })), { broken: ['z'] });
  expect((await stage.retry()).ran).toEqual(['z']);
});

test('a global output goes with the node that set it', async () => {
  const setter = { ...SAY, name: 'set', outputs: { parameters: [{ ...SAY.outputs.parameters[0], globalName: 'g' }] } };
  const set = (name, more) => say(name, name, { template: 'set', ...more });
  const content = (more) =>
    flow(steps('main', [set('first'), set('second', more), say('z', '{{workflow.outputs.parameters.g}}')]), {}, setter);
  const stage = await failed(content(), { broken: ['second'] });
  const retried = await stage.retry(content({ when: 'false' }));
  expect([retried.ran, globalsOf(retried.resource)]).toEqual([['first'], { g: 'first' }]);
  expect((await stage.retry(content())).ran).toEqual(['second', 'second']);
  expect((await stage.retry(content({ when: 'false' }))).ran).toEqual(['first']);
});

test('what came from chance keeps its value, until what it reads is changed', async () => {
  const id = '{{=sprig.uuidv4() + workflow.parameters.suffix}}';
  const tasks = [say('a', id), say('each', '{{item}}', { withParam: '{{=toJson([sprig.uuidv4()])}}' }), say('z')];
  const content = flow(dag('main', tasks), { arguments: { parameters: parameters({ suffix: '-x' }) } });
  const stage = await failed(content, { broken: ['z'] });
  expect((await stage.retry(content, { broken: ['z'] })).ran).toEqual(['z']);
  expect((await stage.retry(content, { params: { suffix: '-y' } })).ran).toEqual([expect.stringMatching(/-y$/), 'z']);
});

test('an old stop, deadline or start in suspension is not met again, nor an approval asked for twice', async () => {
  const main = steps('main', [{ name: 'gate', template: 'gate' }, say('a'), say('b')]);
  const signals = ['resume', 'resume', 'stop'].map((kind, index) => ({ kind, at: 1000 * (index + 1) }));
  const stage = await failed(flow(main, { suspend: true }, { name: 'gate', suspend: {} }), { stuck: ['a'], signals });
  expect(await stage.retry()).toMatchObject({
    phase: 'succeeded',
    ran: ['a', 'b'],
    reasons: { a: 'it was cut short' },
  });

  const late = await failed(flow(steps('main', [say('a'), say('b')]), { activeDeadlineSeconds: 1 }), { stuck: ['b'] });
  expect(await late.retry()).toMatchObject({ phase: 'succeeded', ran: ['b'] });
});

test('an approval that a stop cut short is asked for again', async () => {
  const main = steps('main', [{ name: 'gate', template: 'gate' }, say('a')]);
  const stage = await failed(flow(main, {}, { name: 'gate', suspend: {} }), { signals: [{ kind: 'stop', at: 1000 }] });
  await stage.retry(undefined, { signals: [{ kind: 'resume', at: 60_000 }] });
  expect(stage.starts).toMatchObject([{ say: 'a', at: 61 }]);
});

test('an artifact that was collected as garbage is made again', async () => {
  const maker = fixed('make', { outputs: { artifacts: [{ name: 'out', path: '/out' }] } });
  const main = steps('main', [say('a'), { name: 'make', template: 'make' }, say('z')]);
  const stage = await failed(flow(main, { artifactGC: { strategy: 'OnWorkflowCompletion' } }, maker), {
    broken: ['z'],
  });
  expect(await stage.retry()).toMatchObject({
    ran: ['make', 'z'],
    reasons: { make: 'artifactGC deleted its artifact "out"' },
  });
});

test('a memoized step is reused, until its key changes', async () => {
  const cached = (key) => fixed('cached', { memoize: { key, cache: { configMap: { name: 'c' } } } });
  const content = (key) => flow(steps('main', [{ name: 'c', template: 'cached' }, say('z')]), {}, cached(key));
  const stage = await failed(content('one'), { broken: ['z'] });
  expect((await stage.retry(content('one'), { broken: ['z'] })).ran).toEqual(['z']);
  expect((await stage.retry(content('two'))).ran).toEqual(['cached', 'z']);
});

test('a recursion goes on from the depth at which it failed', async () => {
  const next = {
    name: 'deeper',
    template: 'count',
    when: '{{inputs.parameters.n}} < 200',
    arguments: { parameters: parameters({ n: '{{=asInt(inputs.parameters.n) + 1}}' }) },
  };
  const count = steps('count', [say('a', '{{inputs.parameters.n}}'), next], {
    inputs: { parameters: [{ name: 'n', default: '1' }] },
  });
  const stage = await failed(flow(count), { broken: ['199'] });
  expect((await stage.retry()).ran).toEqual(['199', '200']);
});
