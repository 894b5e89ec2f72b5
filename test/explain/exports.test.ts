import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { webServer } from '../resolvers/support.ts';
import { needsSandbox, project } from '../support/windlass.ts';
import { asList, IMAGE, PIPELINE_RUN, TASK_RUNS, WORKFLOW } from './exports.ts';
import { chainOf, decisive, explained, RELEASE, ROLLOUT } from './files.ts';

const withStatus = (resource, status) => ({ ...resource, status: { ...resource.status, ...status } });

test('a PipelineRun without its TaskRuns says what it lacks, and refuses a replay that needs it', async () => {
  const user = project({ 'run.json': PIPELINE_RUN });
  const deploy = await explained(user, 'run.json', 'deploy');
  expect(decisive(deploy)[0].values).toMatchObject([{ name: 'perhaps $(params.env)', value: 'canary' }]);
  expect(chainOf(deploy.inputs[0]).map(([, value]) => value)).toEqual([undefined, undefined]);
  expect(deploy.unknown[0]).toContain('kubectl get taskruns -l tekton.dev/pipelineRun=release-x7k2p');
  expect((await explained(user, 'run.json', 'build')).phase).toBe('unrecorded');

  const refused = await user.run('run.json', '--only', 'deploy');
  expect(refused.code).toBe(2);
  expect(refused.stderr).toMatch(/run\.json:\d+:\d+: error: \$\(tasks\.build\.results\.image\) was never recorded/);
  expect(refused.stderr).toContain('pass -p image=VALUE');
  expect((await user.run('run.json', '--only', 'deploy', '-p', 'image=mine')).logs).toEqual([
    'deploying mine to canary',
  ]);
});

test("a failed TaskRun names its step, found by its pod's name, and in the old embedded form too", async () => {
  const conditions = [
    { type: 'Succeeded', status: 'False', reason: 'Failed', message: '"step-push" exited with code 7' },
  ];
  const steps = [
    { name: 'push', terminated: { exitCode: 7 } },
    { name: 'after', terminated: { exitCode: 1 }, terminationReason: 'Skipped' },
  ];
  const failed = withStatus(TASK_RUNS[0], { conditions, steps, results: undefined });
  const skippedTasks = [{ name: 'deploy', reason: 'PipelineRun was stopping' }];
  const run = withStatus(PIPELINE_RUN, {
    conditions,
    skippedTasks,
    childReferences: PIPELINE_RUN.status.childReferences.slice(0, 1),
  });
  const taskRuns = { [failed.metadata.name]: { pipelineTaskName: 'build', status: failed.status } };
  const user = project({
    'run.json': run,
    'task.json': failed,
    'old.json': withStatus(run, { childReferences: undefined, taskRuns }),
  });
  const summary = 'build failed: "step-push" exited with code 7';
  expect((await explained(user, 'run.json', 'task.json', 'release-x7k2p-build-pod')).summary).toBe(summary);
  expect((await explained(user, 'old.json')).summary).toBe(summary);
  expect(decisive(await explained(user, 'old.json', 'deploy'))[0].node.path).toBe('build');
  expect((await explained(user, 'task.json')).reasons).toHaveLength(1);
});

test('a Tekton task is replayed from the Task in its status, or from the file that is given', async (context) => {
  needsSandbox(context);
  const user = project({ 'prod.json': asList(PIPELINE_RUN, ...TASK_RUNS), 'release.yaml': RELEASE });
  expect((await user.run('prod.json', '--only', 'build')).logs).toEqual(['pushing v2.0']);
  expect((await user.run('prod.json', '--only', 'test-1')).logs).toEqual(['testing mac']);
  expect((await user.run('prod.json', '--only', 'test')).stderr).toContain('one of test-0 to test-1');
  expect((await user.run('prod.json', '--only', 'build', '-p', 'tag=v3')).stderr).toContain('would change nothing');

  const edited = await user.run('prod.json', 'release.yaml', '--only', 'build', '-p', 'version=3');
  expect(edited.resource.status.results).toMatchObject([{ value: 'registry.example/app:v3' }]);
  await user.run('prod.json', 'release.yaml', '--only', 'deploy');
  expect((await explained(user, '@latest')).inputs[0]).toMatchObject({ name: 'image', value: IMAGE });
});

test('a task of a plain Pipeline needs only the values that it reads', async () => {
  const user = project({ 'release.yaml': RELEASE });
  expect((await user.run('release.yaml', '--only', 'test-0')).logs).toEqual(['testing linux']);
  expect((await user.run('release.yaml', '--only', 'build')).stderr).toContain('needs a value for param "version"');
  expect((await user.run('release.yaml', '--only', 'deplyo')).stderr).toContain('did you mean "deploy"?');
  const given = ['-p', 'tasks.build.results.image=mine', '-p', 'env=dev'];
  expect((await user.run('release.yaml', '--only', 'deploy', ...given)).logs).toEqual(['deploying mine to dev']);
});

test.for([
  ['gzip', gzipSync],
  ['Brotli', brotliCompressSync],
  // A frame of one raw block.
  ['zstd', (text) => Buffer.concat([Buffer.from('28b52ffd0050', 'hex'), blockHeader(text.length), Buffer.from(text)])],
] as const)('nodes that are compressed with %s are read', async ([, compress]) => {
  const compressedNodes = compress(JSON.stringify(WORKFLOW.status.nodes)).toString('base64');
  const user = project({ 'run.json': withStatus(WORKFLOW, { nodes: undefined, compressedNodes }) });
  expect(chainOf((await explained(user, 'run.json', 'warm(1)')).inputs[0]).map(([, value]) => value)).toEqual([
    'warming us',
    'us',
    '["eu","us"]',
  ]);
});

function blockHeader(size: number) {
  const header = Buffer.alloc(3);
  header.writeUIntLE(size * 8 + 1, 0, 3);
  return header;
}

test.for([
  [withStatus(WORKFLOW, { nodes: undefined, compressedNodes: 'H4sIAAAA' }), '"compressedNodes" can\'t be read'],
  [withStatus(WORKFLOW, { nodes: undefined, compressedNodes: 'KLUv/QAAAAAAAAAA' }), '"compressedNodes"'],
  [withStatus(WORKFLOW, { nodes: undefined, offloadNodeStatusVersion: 'fnv:1' }), 'argo get NAME -o yaml'],
  [withStatus(WORKFLOW, { storedTemplates: undefined, storedWorkflowTemplateSpec: undefined }), "wasn't supplied"],
  [{ ...WORKFLOW, status: undefined }, 'no PipelineRun, TaskRun or Workflow with a status'],
  [asList(WORKFLOW, PIPELINE_RUN), 'choose one with --name'],
])('an export that will not do is refused: %#', async ([file, why]) => {
  const { code, stderr } = await project({ 'run.json': file }).windlass('explain', 'run.json', 'deploy');
  expect([code, stderr]).toEqual([2, expect.stringContaining(why)]);
});

test("a loop's item is replayed from an export, and a step of a plain workflow from -p", async () => {
  const user = project({ 'run.json': WORKFLOW, 'rollout.yaml': ROLLOUT });
  expect((await user.run('run.json', '--only', 'warm(1)')).logs).toEqual(['warming us']);
  expect((await explained(user, '@latest', 'warm-1')).inputs).toMatchObject([{ value: 'warming us' }]);
  expect((await user.run('run.json', '--only', 'warm')).stderr).toContain('one of "warm(0)" to "warm(1)"');

  const refused = await user.run('rollout.yaml', '--only', 'deploy');
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('the input "text" was never recorded')]);
  expect((await user.run('rollout.yaml', '--only', 'deploy', '-p', 'text=hello')).logs).toEqual(['hello']);
  expect((await user.run('rollout.yaml', '--only', 'warm')).stderr).toContain('the input "text" was never recorded');
  const ship = await user.run('rollout.yaml', '--only', 'ship', '-p', 'regions=eu', '-p', 'env=production');
  expect(ship.logs).toEqual(['deploying to eu']);
});

test('an input artifact is read from where the export says, or else is asked for', async (context) => {
  needsSandbox(context);
  const server = await webServer({ '/report': 'from the store\n' });
  const read = {
    name: 'read',
    inputs: { artifacts: [{ name: 'report', path: '/tmp/report' }] },
    container: { image: 'busybox', command: ['cat', '/tmp/report'] },
  };
  const given = { artifacts: [{ name: 'report', from: '{{tasks.write.outputs.artifacts.report}}' }] };
  const tasks = [{ name: 'read', template: 'read', arguments: given }];
  const exported = (location) => ({
    ...WORKFLOW,
    metadata: { name: 'w' },
    spec: { entrypoint: 'main', templates: [{ name: 'main', dag: { tasks } }, read] },
    status: {
      nodes: {
        w: { id: 'w', name: 'w', type: 'DAG', phase: 'Failed' },
        'w-1': {
          id: 'w-1',
          name: 'w.read',
          boundaryID: 'w',
          type: 'Pod',
          phase: 'Failed',
          inputs: { artifacts: [{ name: 'report', ...location }] },
        },
      },
    },
  });
  const user = project({
    'url.json': exported({ http: { url: `${server.url}/report` } }),
    'key.json': exported({ s3: { key: 'a' } }),
  });
  expect((await user.run('url.json', '--only', 'read')).logs).toEqual(['from the store']);
  expect((await user.run('key.json', '--only', 'read')).stderr).toContain(
    'where to find the artifact "report" was never recorded',
  );
  expect((await user.run('key.json', '--only', 'read', '-p', 'report=mine')).logs).toEqual(['mine']);
});
