import { execFileSync, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { needsSandbox, scratchFolder } from '../support/windlass.ts';
import { conditionOf, declared, files, named, pipelineRun, resource, sh, skipsOf, task, taskRun } from './build.ts';

const pipelineResource = (name, type, params) =>
  resource('PipelineResource', name, { type, params: named(params) }, 'v1alpha1');

test('v1alpha1 has its inputs, a shared HOME and /workspace to start in', async () => {
  const steps = [sh('echo $(inputs.params.p) > "$HOME/a"; echo here > b'), sh('cat "$HOME/a" b')];
  const ran = await run(
    taskRun({ inputs: { params: declared('p') }, steps }, { inputs: { params: named({ p: 'old' }) } }, 'v1alpha1'),
  );
  expect([ran.logs, ran.resource.apiVersion]).toEqual([['old', 'here'], 'tekton.dev/v1alpha1']);
});

test("each version's status has its own field names", async () => {
  const spec = { tasks: [task('a', 'printf x > $(results.r.path)')], results: named({ out: '$(tasks.a.results.r)' }) };
  const statusOf = async (version) => (await run(pipelineRun(spec, { timeout: '1m' }, version))).resource.status;
  expect(await statusOf('v1beta1')).toMatchObject({
    pipelineResults: named({ out: 'x' }),
    childReferences: [{ name: 'pr-a' }],
  });
  expect((await statusOf('v1alpha1')).taskRuns).toMatchObject({
    'pr-a': { pipelineTaskName: 'a', status: { taskResults: [{ value: 'x' }] } },
  });
});

test('a ClusterTask runs, and a failed Condition skips its task and all that follow', async () => {
  const condition = resource(
    'Condition',
    'equal',
    { params: declared('p'), check: sh('test $(params.p) = yes') },
    'v1alpha1',
  );
  const guarded = (name, p) => ({
    name,
    conditions: [{ conditionRef: 'equal', params: named({ p }) }],
    taskRef: { kind: 'ClusterTask', name: 'hi' },
  });
  const tasks = [guarded('on', 'yes'), guarded('off', 'no'), task('after', undefined, { runAfter: ['off'] })];
  const ran = await run(
    files(
      condition,
      resource('ClusterTask', 'hi', task('hi').taskSpec, 'v1beta1'),
      pipelineRun({ tasks }, {}, 'v1beta1'),
    ),
  );
  expect([ran.lines, conditionOf(ran).reason]).toEqual([['[on/s] hi'], 'Completed']);
  expect(skipsOf(ran)).toEqual({ off: 'ConditionCheckFailed', after: 'Parent Tasks were skipped' });
});

test('an image resource gives its url, and --resource binds it', async () => {
  const resources = {
    outputs: [{ name: 'out', type: 'image' }],
    inputs: [{ name: 'spare', type: 'git', optional: true }],
  };
  const steps = [
    sh('echo $(resources.outputs.out.url) "<$(resources.inputs.spare.path)>"; test -d $(resources.outputs.out.path)'),
  ];
  const all = files(
    resource('Task', 't', { resources, steps }, 'v1beta1'),
    pipelineResource('app', 'image', { URL: 'example.test/app' }),
  );
  const ran = await run(all, { resources: { out: 'app' } });
  expect([ran.phase, ran.logs]).toEqual(['succeeded', ['example.test/app <>']]);
});

const TWO_IMAGES = '{"manifests":[{"digest":"sha256:1"},{"digest":"sha256:2"}]}';

test.each([
  ['{"manifests":[{"digest":"sha256:1"}]}', 'sha256:1'],
  [TWO_IMAGES, `sha256:${hash('sha256', TWO_IMAGES)}`],
])('an image output that leaves the index %s has the digest %s', async (index, digest) => {
  const steps = [sh(`printf '${index}' > $(resources.outputs.out.path)/index.json`)];
  const all = files(
    resource('Task', 't', { resources: { outputs: [{ name: 'out', type: 'image' }] }, steps }, 'v1beta1'),
    pipelineResource('app', 'image', { url: 'example.test/app' }),
  );
  expect((await run(all, { resources: { out: 'app' } })).resource.status.resourcesResult).toEqual([
    { key: 'digest', value: digest, resourceName: 'app' },
    { key: 'url', value: 'example.test/app', resourceName: 'app' },
  ]);
});

test('v1alpha1 can write its variables in braces', async () => {
  const steps = [{ image: 'busybox', command: ['echo', '${inputs.params.p}', '${params.p}', '${HOME}'] }];
  const tasks = [{ name: 'a', taskRef: { name: 't' }, params: named({ p: '<${params.q}>' }) }];
  const ran = await run(
    files(
      resource('Task', 't', { inputs: { params: declared('p') }, steps }, 'v1alpha1'),
      resource('Pipeline', 'p', { params: [{ name: 'q', default: 'old' }], tasks }, 'v1alpha1'),
    ),
  );
  expect(ran.logs).toEqual(['<old> ${params.p} ${HOME}']);
});

test('a git resource is cloned at its revision, and "from" orders tasks and carries files', async (context) => {
  needsSandbox(context);
  context.skip(spawnSync('git', ['--version']).status !== 0, 'git is not installed');
  const folder = scratchFolder();
  const git = (...args) =>
    execFileSync('git', ['-C', folder, '-c', 'user.name=a', '-c', 'user.email=a@b.test', ...args]);
  git('init', '-q');
  for (const version of ['v1', 'v2']) {
    writeFileSync(`${folder}/file`, `${version}\n`);
    git('add', '.');
    git('commit', '-qm', version);
    git('tag', version);
  }
  const slot = { name: 'src', type: 'git' };
  const use = { name: 'src', resource: 'repo' };
  const server = sh('exec git daemon --export-all --base-path=/served --listen=127.0.0.1 --port=9418', {
    name: 'server',
    env: named({ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' }),
    volumeMounts: [{ name: 'repo', mountPath: '/served/app' }],
    readinessProbe: { exec: { command: ['git', 'ls-remote', 'git://127.0.0.1/app'] } },
  });
  const first = {
    resources: { inputs: [slot], outputs: [slot] },
    volumes: [{ name: 'repo', hostPath: { path: folder } }],
    sidecars: [server],
    steps: [sh('cp $(resources.inputs.src.path)/file $(resources.outputs.src.path)/built')],
  };
  const second = {
    resources: { inputs: [{ ...slot, targetPath: 'in' }] },
    steps: [sh('cat /workspace/in/built', { name: 's' })],
  };
  const tasks = [
    { name: 'second', resources: { inputs: [{ ...use, from: ['first'] }] }, taskSpec: second },
    { name: 'first', resources: { inputs: [use], outputs: [use] }, taskSpec: first },
  ];
  const ran = await run(
    files(
      pipelineResource('app', 'git', { url: ' git://127.0.0.1/app ', revision: 'v1' }),
      pipelineRun(
        { resources: [{ name: 'repo', type: 'git' }], tasks },
        { resources: [{ name: 'repo', resourceRef: { name: 'app' } }] },
        'v1alpha1',
      ),
    ),
  );
  expect(ran.lines).toContain('[second/s] v1');
  expect(ran.resource.status.taskRuns['pr-first'].status.resourcesResult).toEqual([
    { key: 'commit', value: String(git('rev-parse', 'v1')).trim(), resourceName: 'app' },
    { key: 'url', value: 'git://127.0.0.1/app', resourceName: 'app' },
  ]);
});
