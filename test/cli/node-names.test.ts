import { expect, test } from 'vitest';
import { pipelineRun, script, workflow } from '../support/manifests.ts';
import { project } from '../support/windlass.ts';

const says = (text) => expect.stringContaining(text);

const matrix = `apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: demo}
spec:
  pipelineSpec:
    tasks:
      - name: work
        retries: 1
        matrix: {params: [{name: os, value: [a, b]}]}
        taskSpec:
          params: [{name: os}]
          steps: [{name: s, image: i, script: "echo on $(params.os); test $(params.os) = a"}]`;

const loop = workflow(
  [
    {
      name: 'main',
      dag: {
        tasks: [
          {
            name: 'work',
            template: 'one',
            withItems: ['a', 'b'],
            arguments: { parameters: [{ name: 'os', value: '{{item}}' }] },
          },
        ],
      },
    },
    script('one', 'echo on {{inputs.parameters.os}}; test {{inputs.parameters.os}} = a', {
      inputs: { parameters: [{ name: 'os' }] },
      retryStrategy: { limit: 1 },
    }),
  ],
  { name: 'demo' },
);

test.each([
  ['Tekton', matrix, 'work-0 (a)', 'work-1 (b)', 'work-1'],
  ['Argo', JSON.stringify(loop), 'work(0:a)', 'work(1:b)', "'work(1)'"],
])('in %s, every command takes every name of an item', async (_, content, good, bad, hinted) => {
  const here = project({ 'a.yaml': content });
  expect((await here.run('a.yaml')).stderr).toContain(`windlass explain demo ${hinted}\n`);
  const plan = await here.windlass('retry', 'demo', '--dry-run');
  expect(plan.stdout).toBe(`reuse ${good}\nrun   ${bad}: it failed\n`);

  const short = hinted.replaceAll("'", '');
  for (const name of [short, 'work[1]', `work/${bad}`]) {
    expect((await here.windlass('explain', 'demo', name)).stdout).toContain(`${bad} failed`);
    const { stdout } = await here.windlass('logs', 'demo', name);
    expect(stdout.match(/on \w/g)).toEqual(['on b', 'on b']);
  }
  const forced = await here.windlass('retry', 'demo', '--dry-run', '--from', 'work[0]');
  expect(forced.stdout).toContain(`run   ${good}: you asked for it`);
  expect(await here.windlass('logs', 'demo', 'work[2]')).toMatchObject({ code: 2 });
  expect(await here.windlass('run', 'a.yaml', '--mock', short)).toMatchObject({ code: 2, stderr: says('work[1]') });
});

test('a run that is one step is not named twice', async () => {
  const { stderr } = await project({ 'a.json': workflow([script('main', 'false')]) }).run('a.json');
  expect(stderr).toContain('windlass explain flow\n');
});

test('slips on the command line are told what to write', async () => {
  const here = project({ 'a.json': pipelineRun({ a: { steps: { s: 'true' } } }) });
  expect(await here.windlass('explain', 'a', '@latest')).toMatchObject({ code: 2, stderr: says('explain @latest a') });
  expect(await here.windlass('run', 'a.json', '--dry-run')).toMatchObject({ code: 2, stderr: says('--runtime mock') });
});

test('lint looks into .tekton folders, and run says that it does not', async () => {
  const faulty = pipelineRun({ a: { steps: { s: 'echo $(params.nope)' } } });
  const here = project({ 'app/.tekton/a.json': faulty, 'app/.cache/b.json': faulty });
  const { code, stdout } = await here.windlass('lint', '.', '-o', 'json');
  expect([code, JSON.parse(stdout).map(({ file }) => file)]).toEqual([2, ['app/.tekton/a.json']]);
  expect(await here.windlass('run', 'app')).toMatchObject({ code: 2, stderr: says('app/.tekton') });
});
