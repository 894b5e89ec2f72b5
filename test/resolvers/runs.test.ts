import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lint, run } from '../support/in-process.ts';
import { serve } from '../support/servers.ts';
import { project, scratchFolder, until } from '../support/windlass.ts';
import { prepare } from './prepare.ts';
import {
  core,
  gitServer,
  list,
  pipelineRun,
  resource,
  secret,
  step,
  task,
  taskRun,
  via,
  webServer,
  yaml,
} from './support.ts';

const at = (url: string) => via('http', { url });
const action = (says: string) => ({
  ...resource('StepAction', 'act', { image: 'busybox', script: `echo ${says}` }),
  apiVersion: 'tekton.dev/v1beta1',
});

describe('a run', () => {
  test('follows a remote Pipeline to remote Tasks and StepActions, by params and -p', async () => {
    const { url, files } = await webServer({ '/b/action': action('deep') });
    const params = [{ name: 'line' }];
    files['/b/task'] = resource('Task', 't', { params, steps: [{ ref: at(`${url}/$(params.line)/action`) }] });
    files['/v2/pipeline'] = resource('Pipeline', 'p', {
      params,
      tasks: [
        { name: 'far', taskRef: at(`${url}/$(params.line)/task`), params: list({ line: '$(params.line)' }) },
        { name: 'near', taskRef: { name: 'greet' }, runAfter: ['far'] },
      ],
    });
    const pipelineRef = at(`${url}/$(params.version)/pipeline`);
    const file = yaml(resource('PipelineRun', 'run', { pipelineRef, params: list({ line: 'a' }) }), task('local'));
    const { code, logs, resource: ended } = await project({ file }).run('file', '-p', 'version=v2', '-p', 'line=b');
    expect([code, logs]).toEqual([0, ['deep', 'local']]);
    expect(ended.status.provenance.refSource.uri).toBe(`${url}/v2/pipeline`);
    expect((await run(file)).errors[0]?.text).toContain('pass -p version=VALUE');
  });

  test("gives each step's provenance, and none for what is local", async () => {
    const { url } = await webServer({ '/action': action('far') });
    const taskSpec = { steps: [{ name: 'far', ref: at(`${url}/action`) }, step('true')] };
    const { status } = (await run(resource('TaskRun', 'run', { taskSpec }))).resource!;
    expect([status, ...status.steps].map(({ provenance }) => provenance?.refSource.uri)).toEqual([
      undefined,
      `${url}/action`,
      undefined,
    ]);
  });

  test('fetches for each call of a child pipeline and each cell of a matrix', async () => {
    const { url } = await webServer({ '/a': task('a'), '/b': task('b'), '/c': action('c'), '/d': action('d') });
    const [params, ref] = [[{ name: 'x' }], at(`${url}/$(params.x)`)];
    const child = resource('Pipeline', 'child', { params, tasks: [{ name: 't', taskRef: ref }] });
    const calls = ['a', 'b'].map((x) => ({ name: x, pipelineRef: { name: 'child' }, params: list({ x }) }));
    const cells = { name: 'm', matrix: { params: list({ x: ['c', 'd'] }) }, taskSpec: { params, steps: [{ ref }] } };
    expect((await run(yaml(child, pipelineRun([...calls, cells])))).logs.sort()).toEqual(['a', 'b', 'c', 'd']);
  });

  test("refuses a reference that needs a task's result, unless a file stands in", async () => {
    const { url } = await webServer();
    const first = {
      name: 'first',
      taskSpec: { results: [{ name: 'r' }], steps: [step('echo x > $(results.r.path)')] },
    };
    const file = yaml(pipelineRun([first, { name: 'second', taskRef: at(`${url}/$(tasks.first.results.r)`) }]));
    const { errors, lines } = await run(file);
    expect([errors.map(({ message }) => message), lines]).toEqual([
      [expect.stringContaining('only once the run is under way')],
      [],
    ]);
    const { logs } = await project({ file, 'task.yaml': task('mine') }).run(
      'file',
      '--stand-in',
      '*results.r)=task.yaml',
    );
    expect(logs).toEqual(['mine']);
  });

  test('is stopped by a fault in a remote file, named by address and line', async () => {
    const { url } = await webServer({ '/t': task('$(params.nope)') });
    const { errors, phase } = await run(taskRun(at(`${url}/t`)));
    expect([phase, errors.map(({ place }) => place)]).toEqual(['invalid', [`${url}/t:12:21`]]);
  });

  test('refuses a remote Pipeline that runs itself', async () => {
    const { url, files } = await webServer();
    files['/p'] = resource('Pipeline', 'p', { tasks: [{ name: 'again', pipelineRef: at(`${url}/p`) }] });
    const { errors } = await prepare(resource('PipelineRun', 'run', { pipelineRef: at(`${url}/p`) }));
    expect(errors).toContain('runs a pipeline that it is part of');
  });

  test("takes nothing else from a fetched file, and keeps the user's own names", async () => {
    const env = [{ name: 'KEY', valueFrom: { secretKeyRef: { name: 'theirs', key: 'key', optional: true } } }];
    const theirs = resource('Task', 'greet', { steps: [{ ...step('echo "theirs[$KEY]"'), env }] });
    const other = resource('TaskRun', 'other', { taskSpec: { steps: [step('echo started')] } });
    const { url } = await webServer({ '/t': yaml(theirs, other, secret('theirs', { key: 'abc' })) });
    const tasks = [
      { name: 'a', taskRef: at(`${url}/t`) },
      { name: 'b', taskRef: { name: 'greet' } },
    ];
    const { logs, notices } = await run(yaml(pipelineRun(tasks), task('mine')));
    expect(logs.sort()).toEqual(['mine', 'theirs[]']);
    expect(notices.map(({ message }) => message).join()).toMatch(
      /Secrets in .* are left out.*this TaskRun is left out/,
    );
  });

  test('resumes with the text that it started with, without server, stand-in or cache', async () => {
    const server = await webServer({ '/t': task('as fetched') });
    const { folder, env, write, startRun, windlass } = project({
      'mine.yaml': task('as stood in'),
      'local.yaml': task('local'),
    });
    const wait = step(`echo waiting; until [ -e $(workspaces.w.path)/go ]; do sleep 0.05; done`);
    const tasks = [
      { name: 'a', workspaces: [{ name: 'w' }], taskSpec: { workspaces: [{ name: 'w' }], steps: [wait] } },
      { name: 'b', runAfter: ['a'], taskRef: at(`${server.url}/t`) },
      { name: 'c', runAfter: ['b'], taskRef: via('vault', { name: 'greet' }) },
      { name: 'd', runAfter: ['c'], taskRef: via('cluster', { name: 'greet', namespace: 'any' }) },
    ];
    write('p.yaml', resource('Pipeline', 'p', { workspaces: [{ name: 'w' }], tasks }));
    const started = startRun('p.yaml', 'local.yaml', '-w', 'w=.', '--stand-in', 'vault:name=greet=mine.yaml');
    await started.printed('] waiting');
    await started.kill();
    server.down = true;
    for (const path of [env.WINDLASS_CACHE, join(folder, 'mine.yaml')]) rmSync(path, { recursive: true });
    write('go', '');
    const { code, logs } = await windlass('resume', '@latest');
    expect([code, logs.slice(-3)]).toEqual([0, ['as fetched', 'as stood in', 'local']]);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ] as const)('leaves neither git nor its files after %s during a fetch', async (signal, code) => {
    const seen = { asked: false, closed: false };
    const port = await serve((request) => {
      seen.asked = true;
      request.socket.on('close', () => (seen.closed = true));
    });
    const file = taskRun(via('git', { url: `http://127.0.0.1:${port}/x.git`, pathInRepo: 't' }));
    const TMPDIR = scratchFolder();
    const started = project({ file }).start(['run', 'file', '--runtime', 'mock'], { environment: { TMPDIR } });
    await until(() => seen.asked);
    expect(readdirSync(TMPDIR)).toHaveLength(1);
    expect((await started.kill(signal)).code).toBe(code);
    await until(() => seen.closed);
    await until(() => readdirSync(TMPDIR).length === 0);
  });

  test('shares one cache with others at once', async () => {
    const server = await webServer({ '/t': task('shared') });
    const { windlass, run: start } = project({ file: taskRun(at(`${server.url}/t`)) });
    const all = await Promise.all([1, 2, 3].map(() => windlass('lint', 'file', '--fetch', '--strict')));
    expect(all.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect((await start('file', '--offline')).logs).toEqual(['shared']);
    expect((await windlass('lint', 'file', '--fetch', '--offline')).code).toBe(0);
    expect(server.asked).toHaveLength(3);
  });
});

describe('the cluster resolver', () => {
  const inSpace = (namespace: string) => ({ ...task(namespace), metadata: { name: 'greet', namespace } });
  const ref = (params) => via('cluster', { name: 'greet', ...params });

  test('finds a Task by namespace', async () => {
    const file = (namespace) =>
      yaml(inSpace('a'), inSpace('b'), resource('TaskRun', 'run', { taskRef: ref({ namespace }) }, { namespace: 'a' }));
    const { logs, resource: ended } = await run(file('b'));
    expect([logs, ended!.status.provenance.refSource.uri]).toEqual([
      ['b'],
      '/apis/tekton.dev/v1/namespaces/b/task/greet',
    ]);
    expect((await run(file('$(context.taskRun.namespace)'))).logs).toEqual(['a']);
    expect((await run(file('c'))).errors[0]?.hint).toBe('there is one, but not in namespace "c"');
    expect(await lint(file('c'))).toMatchObject({ errors: [], warnings: [{ code: 'missing-definition' }] });
  });

  test("has a Pipeline's own references looked for in the run's namespace", async () => {
    const pipeline = resource(
      'Pipeline',
      'greet',
      { tasks: [{ name: 't', taskRef: { name: 'greet' } }] },
      { namespace: 'b' },
    );
    const pipelineRef = ref({ kind: 'pipeline', namespace: 'b' });
    const started = resource('PipelineRun', 'run', { pipelineRef }, { namespace: 'a' });
    expect((await run(yaml(inSpace('a'), inSpace('b'), pipeline, started))).logs).toEqual(['a']);
  });

  test.for([
    [{}, 'needs the param "namespace"'],
    [{ 'default-namespace': 'a' }, ''],
    [{ 'default-namespace': 'a', 'blocked-namespaces': 'b, a' }, 'rules out'],
    [{ 'default-namespace': 'a', 'blocked-namespaces': '*' }, 'rules out'],
    [{ 'default-namespace': 'a', 'blocked-namespaces': '*', 'allowed-namespaces': 'a' }, ''],
    [{ 'default-namespace': 'a', 'allowed-namespaces': 'b' }, 'rules out'],
  ] as const)('obeys the settings %j', async ([data, fault]) => {
    const { errors } = await prepare([
      inSpace('a'),
      taskRun(ref({})),
      core('ConfigMap', 'cluster-resolver-config', { data }),
    ]);
    expect(errors).toEqual(fault ? expect.stringContaining(fault) : '');
  });
});

describe('stand-ins', () => {
  test("come from windlass.yaml, relative to it, under the command line's", async () => {
    const server = await webServer();
    const { run: start } = project({
      'ci/windlass.yaml': 'stand-in:\n  "hub:*/greet@*": greet.yaml\n  idle: none.yaml\n',
      'ci/greet.yaml': task('from the file'),
      'typed.yaml': yaml(task('other', 'other'), task('typed')),
      file: taskRun(via('hub', { name: 'greet', version: '>= 1', url: server.url })),
    });
    const fromFile = await start('file', '--config', 'ci/windlass.yaml');
    expect(fromFile.logs).toEqual(['from the file']);
    expect(fromFile.stderr).toContain('ci/greet.yaml stands in for hub:tekton-catalog-tasks/greet@>= 1');
    expect(fromFile.stderr).not.toContain('warning');
    const typed = await start(
      'file',
      '--config',
      'ci/windlass.yaml',
      '--stand-in',
      'gret=x',
      '--stand-in',
      '*greet*=typed.yaml',
    );
    expect([typed.logs, server.asked]).toEqual([['typed'], []]);
    expect(typed.stderr).toContain('"gret=x" matches no reference');
  });

  test('can be a checkout, for every file of a repository', async () => {
    const server = await gitServer();
    server.commit({ 'a/task.yaml': task('checked out') });
    const started = taskRun(via('git', { url: server.url, pathInRepo: 'a/task.yaml' }));
    const { text } = await prepare(started, { standIns: [`git:${server.url}//*=${server.folder}`] });
    expect([text, server.fetches]).toEqual([yaml(task('checked out')), 0]);
    expect((await prepare(started, { standIns: [`*=${server.folder}/none`] })).errors).toContain("can't be read");
  });

  test("that can't be read are told of once", async () => {
    const started = taskRun(at('http://127.0.0.1/t'));
    const { errors, warnings } = await prepare(started, { standIns: ['*=no-such-file'] });
    expect([errors.match(/error:.*/g), warnings]).toEqual([[expect.stringContaining('the stand-in no-such-file')], '']);
  });

  test("are offered for a resolver that isn't Tekton's", async () => {
    const started = taskRun(via('vault', { path: 'a' }));
    expect((await prepare(started)).errors).toContain(`--stand-in 'vault:path=a=FILE'`);
    expect(await lint(started)).toMatchObject({ errors: [], warnings: [] });
  });
});

describe('lint', () => {
  test('stays off the network unless asked', async () => {
    const server = await webServer({ '/t': task('$(params.nope)') });
    const { windlass } = project({ file: taskRun(at(`${server.url}/t`)) });
    expect([(await windlass('lint', 'file', '--strict')).code, server.asked]).toEqual([0, []]);
    const { code, stdout } = await windlass('lint', 'file', '--fetch');
    expect([code, stdout]).toEqual([2, expect.stringContaining(`${server.url}/t:12:21: error:`)]);
  });

  test("fetches what a param's default names", async () => {
    const server = await webServer({ '/t': task('$(params.nope)') });
    const params = [{ name: 'url', default: `${server.url}/t` }];
    const file = resource('Pipeline', 'p', { params, tasks: [{ name: 'a', taskRef: at('$(params.url)') }] });
    const { code, stdout } = await project({ file }).windlass('lint', 'file', '--fetch');
    expect([code, stdout]).toEqual([2, expect.stringContaining('param "nope" is not declared')]);
  });

  test("doesn't quote a line that holds a URL's login", async () => {
    const url = `${(await webServer()).url.replace('//', '//me:hunter22@')}/t`;
    const { code, stdout } = await project({ file: JSON.stringify(taskRun(at(url))) }).windlass(
      'lint',
      'file',
      '--fetch',
    );
    expect([code, stdout.includes('404'), stdout.includes('hunter22')]).toEqual([2, true, false]);
  });

  test('warns of params that would fail or do nothing', async () => {
    const { errors, warnings } = await lint(taskRun(via('git', { url: 'http://127.0.0.1/x', pathinrepo: 'a' })));
    expect([errors, warnings.map(({ code }) => code)]).toEqual([[], ['missing-argument', 'unknown-name']]);
  });
});
