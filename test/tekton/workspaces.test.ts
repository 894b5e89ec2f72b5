import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { needsSandbox, scratchFolder } from '../support/windlass.ts';
import { core, declared, files, named, pipelineRun, resource, sh, task, taskRun } from './build.ts';

const writeThenList = [
  task('write', 'touch $(workspaces.w.path)/made'),
  task('list', 'echo "<$(ls $(workspaces.w.path))>"', { runAfter: ['write'] }),
];

test.each([
  [{ emptyDir: {} }, '<>'],
  [{ volumeClaimTemplate: { spec: {} } }, '<made>'],
  [{ persistentVolumeClaim: { claimName: 'data' } }, '<made>'],
])('after a task wrote to %j, the next sees %s', async (source, seen) => {
  expect((await run(pipelineRun({ tasks: writeThenList }, { workspaces: [{ name: 'w', ...source }] }))).logs).toEqual([
    seen,
  ]);
});

test('a Pipeline that is started by itself gets a fresh claim, or the folder that -w names', async () => {
  const pipeline = resource('Pipeline', 'p', { workspaces: declared('w'), tasks: writeThenList });
  expect((await run(pipeline)).logs).toEqual(['<made>']);
  const folder = scratchFolder();
  await run(pipeline, { workspaces: { w: folder } });
  expect(readFileSync(`${folder}/made`, 'utf8')).toBe('');
});

test('-w stands in for storage that needs a cluster', async () => {
  const withCsi = taskRun(
    { steps: [sh('ls $(workspaces.w.path)')] },
    { workspaces: [{ name: 'w', csi: { driver: 'x' } }] },
  );
  expect((await run(withCsi)).errors).toMatchObject([{ code: 'unsupported' }]);
  expect((await run(withCsi, { workspaces: { w: scratchFolder() } })).phase).toBe('succeeded');
});

test("the run's subPath and the task's are joined, and may hold a result", async () => {
  const tasks = [
    task('write', 'touch $(workspaces.own.path)/f', {
      workspaces: [{ name: 'own', workspace: 'w', subPath: '$(tasks.name.results.r)' }],
    }),
    task('name', 'printf inner > $(results.r.path)'),
    task('list', 'cd $(workspaces.all.path); find . -type f', { runAfter: ['write'] }),
  ];
  const persistentVolumeClaim = { claimName: 'data' };
  const workspaces = [
    { name: 'w', subPath: '$(params.p)', persistentVolumeClaim },
    { name: 'all', persistentVolumeClaim },
  ];
  expect((await run(pipelineRun({ tasks }, { workspaces, params: named({ p: 'outer' }) }))).logs).toEqual([
    './outer/inner/f',
  ]);
});

test('Secrets and ConfigMaps become files, and an optional workspace may stay unbound', async () => {
  const workspaces = [
    { name: 'a', configMap: { name: 'c', items: [{ key: 'k', path: 'renamed' }] } },
    { name: 'b', projected: { sources: [{ secret: { name: 's' } }] } },
  ];
  const script =
    'echo $(cat $(workspaces.a.path)/renamed $(workspaces.b.path)/k) $(workspaces.x.bound) "<$(workspaces.x.path)>"';
  const taskSpec = { workspaces: [{ name: 'x', optional: true }], steps: [sh(script)] };
  const config = [core('ConfigMap', 'c', { data: { k: 'c' } }), core('Secret', 's', { stringData: { k: 's' } })];
  expect((await run(files(...config, taskRun(taskSpec, { workspaces })))).logs).toEqual(['cs false <>']);
});

test('a workspace can be read-only, or seen by one step at a path of its own', async (context) => {
  needsSandbox(context);
  const steps = [
    sh('echo $(workspaces.own.path); touch /elsewhere/f', { workspaces: [{ name: 'own', mountPath: '/elsewhere' }] }),
    sh('test ! -e /workspace/own; test ! -e /elsewhere; touch /fixed/f 2>/dev/null || echo refused'),
  ];
  const taskSpec = { workspaces: [{ name: 'own' }, { name: 'ro', readOnly: true, mountPath: '/fixed' }], steps };
  const workspaces = ['own', 'ro'].map((name) => ({ name, emptyDir: {} }));
  expect((await run(taskRun(taskSpec, { workspaces }))).logs).toEqual(['/elsewhere', 'refused']);
});

test("a workspace's volume and claim can be mounted again by name", async (context) => {
  needsSandbox(context);
  const volumeMounts = [
    { name: '$(workspaces.w.volume)', mountPath: '/a' },
    { name: 'again', mountPath: '/b' },
  ];
  const taskSpec = {
    volumes: [{ name: 'again', persistentVolumeClaim: { claimName: '$(workspaces.w.claim)' } }],
    steps: [sh('echo hi > /workspace/w/f; cat /a/f /b/f', { volumeMounts })],
  };
  const ran = await run(taskRun(taskSpec, { workspaces: [{ name: 'w', volumeClaimTemplate: { spec: {} } }] }));
  expect(ran.logs).toEqual(['hi', 'hi']);
});
