import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dag, file, gives, passing, shell, steps, takes, workflow } from '../argo/workflows.ts';
import { project, repository, runtime } from '../support/windlass.ts';
import { core, declared, files, named, pipelineRun, resultsOf, sh, task } from '../tekton/build.ts';

const examples = join(repository, 'examples');

const RELEASE = pipelineRun({
  results: [{ name: 'said', value: '$(tasks.build.results.said)' }],
  tasks: [
    task('clone', 'echo cloning; exit 9; $(results.commit.path)'),
    {
      name: 'build',
      params: named({ commit: '$(tasks.clone.results.commit)' }),
      taskSpec: {
        params: declared('commit'),
        results: declared('said', 'digest'),
        steps: [
          { name: 'push', image: 'not-an-image', command: ['no-such-tool'] },
          sh('printf "%s %s" $(params.commit) "$(cat $(results.digest.path))" > $(results.said.path)', {
            name: 'tell',
          }),
        ],
      },
    },
  ],
});

describe('windlass test', () => {
  test('the examples pass, reach everything, and need no home', async () => {
    const { windlass, home } = project();
    const { code, stdout } = await windlass('test', examples, '--require-coverage');
    expect([code, stdout.split('\n').at(-2)]).toEqual([0, expect.stringMatching(/^14 passed/)]);
    expect(existsSync(home)).toBe(false);
  });

  test('a filter, incomplete coverage and a broken file each set the exit status', async () => {
    const tests = [{ name: 'one & <two>' }, { name: 'three', expect: { phase: 'Failed' } }];
    const guarded = pipelineRun({ tasks: [task('a', 'true', { when: [{ cel: "'a' == 'a'" }] })] });
    const { windlass, write } = project({ '.tekton/p.yaml': guarded, '.tekton/p.test.yaml': { tests } });
    expect(await windlass('test', '-t', 'ONE')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 filtered out'),
    });
    expect((await windlass('test', '-t', 'one', '--require-coverage')).code).toBe(1);
    expect(await windlass('test', '-t', 'thre3')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('did you mean "three"'),
    });
    write('q.test.yaml', 'test: []');
    expect(await windlass('test', '-t', 'one')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^q.test.yaml:1:1: /),
    });
  });

  test("a file's answer must apply in one of its tests", async () => {
    const mocks = { a: { attempt: 2, stdout: 'again' } };
    const tests = [{ name: 'at once' }, { name: 'retried', mocks: { a: { attempt: 1, exitCode: 1 } } }];
    const pipeline = pipelineRun({ tasks: [task('a', 'true', { retries: 1 })] });
    const { windlass, write } = project({ 'p.yaml': pipeline, 'p.test.yaml': { mocks, tests } });
    expect((await windlass('test')).code).toBe(0);
    expect((await windlass('test', '-t', 'once')).code).toBe(0);
    write('p.test.yaml', { mocks, tests: tests.slice(0, 1) });
    expect(await windlass('test')).toMatchObject({ code: 2, stderr: expect.stringContaining('never applied') });
  });

  test("each test fills in Pipelines-as-Code's placeholders for itself", async () => {
    const run = pipelineRun({ tasks: [task('a', 'true', { params: named({ at: '{{ revision }}' }) })] });
    const tests = ['abc', 'def'].map((at) => ({
      name: at,
      params: { revision: at },
      expect: { tasks: { a: { params: { at } } } },
    }));
    const { windlass } = project({ '.tekton/p.yaml': run, '.tekton/p.test.yaml': { tests } });
    expect((await windlass('test')).stdout).toContain('2 passed');
  });

  test('a step can run for real among mocks, while the clock waits', async () => {
    const mocks = {
      clone: { duration: '59m', results: { commit: 'abc' } },
      push: { results: { digest: 'd1' } },
      tell: 'real',
    };
    const tests = [{ name: 'real', mocks, expect: { elapsed: '59m', results: { said: 'abc d1' } } }];
    const { windlass } = project({ 'p.yaml': RELEASE, 'p.test.yaml': { tests } });
    expect(await windlass('test', '--runtime', runtime, '--host-tools')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 passed'),
    });
  });

  test('a library that is first loaded during a test takes no virtual time', async () => {
    const main = steps('main', [{ name: 'a', template: 'idle', when: "'{{workflow.name}}' =~ '^w'" }]);
    const { windlass } = project({
      'p.yaml': workflow([main, shell('idle', 'true')], { activeDeadlineSeconds: 5 }),
      'p.test.yaml': { tests: [{ name: 'at once', expect: { elapsed: '0s', tasks: { a: 'Succeeded' } } }] },
    });
    expect((await windlass('test')).stdout).toContain('1 passed');
  });
});

describe('a dry run', () => {
  test.each([['ci', '-p', 'repo-url=x'], ['backfill']])(
    'takes examples/%s to its end, passing over its tests',
    async (name, ...args) => {
      const { windlass } = project();
      expect((await windlass('lint', '--strict', join(examples, name))).code).toBe(0);
      expect((await windlass('run', join(examples, name), '--runtime', 'mock', ...args)).code).toBe(0);
    },
  );

  test('offers no shell in a step that never ran', async () => {
    const { windlass } = project({ 'p.yaml': workflow([shell('main', 'true')]) });
    const { stderr } = await windlass('run', 'p.yaml', '--runtime', 'mock', '--mock', 'main=fail');
    expect([stderr.includes('windlass explain'), stderr.includes('windlass shell')]).toEqual([true, false]);
  });

  test('ends a recursion that has no end, and says so', async () => {
    const { windlass } = project({ 'p.yaml': workflow([steps('main', [{ name: 'a', template: 'main' }])]) });
    const { code, stderr } = await windlass('run', 'p.yaml', '--runtime', 'mock');
    expect(stderr).toMatch(/Maximum recursion depth exceeded[^]*mock the output that it waits for/);
    expect(code).toBe(1);
  });

  test('leaves nothing in the cache, nothing to delete, and nothing for a real run to go on from', async () => {
    const outputs = {
      parameters: [gives('v')],
      artifacts: [{ name: 'f', path: '/tmp/v', artifactGC: { strategy: 'OnWorkflowDeletion' } }],
    };
    const cached = shell('main', 'echo ran; echo 1 > /tmp/v', {
      outputs,
      memoize: { key: 'k', cache: { configMap: { name: 'c' } } },
    });
    const { windlass, run } = project({ 'p.yaml': workflow([cached]), 'p.test.yaml': 'tests: [kind: {' });
    const dry = await windlass('run', 'p.yaml', 'p.test.yaml', '--runtime', 'mock', '-o', 'json');
    expect(dry.code).toBe(0);
    expect(JSON.stringify(dry.resource.status.nodes)).not.toContain('OnWorkflowDeletion');
    expect(await windlass('retry', '@latest', '--runtime', runtime)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("a dry run can't go on for real"),
    });
    expect((await windlass('run', 'p.yaml', '--runtime', 'sandbox,mock')).code).toBe(2);
    expect((await run('p.yaml')).logs).toEqual(['ran']);
  });
});

describe('mocks in a real run', () => {
  test('replace a task and a single step, and say so', async () => {
    const ran = await project({ 'p.yaml': RELEASE }).run(
      'p.yaml',
      '--mock',
      'clone:commit=abc',
      '--mock',
      'build/push:digest=d1',
    );
    expect(resultsOf(ran)).toEqual({ said: 'abc d1' });
    expect(ran.lines).toEqual([
      '[clone/s] mocked: this step did not run',
      '[build/push] mocked: this step did not run',
    ]);
    expect(ran.stderr).toMatch(/clone succeeded in \S+: mocked\n/);
    expect(ran.stderr).toMatch(/build succeeded in \S+: mocked build\/push\n/);
  });

  test('come from a file over the project file, and are kept for a retry', async () => {
    const failing = structuredClone(RELEASE);
    failing.spec.pipelineSpec.tasks.unshift(task('gate', 'exit 1'));
    failing.spec.pipelineSpec.tasks[1].runAfter = ['gate'];
    const { run, windlass, write } = project({
      'p.yaml': failing,
      'windlass.yaml': {
        mocks: { clone: { results: { commit: 'default' } }, push: { results: { digest: 'd1' } }, elsewhere: 'fail' },
      },
      'm.yaml': { mocks: { clone: { results: { commit: 'abc' } } } },
    });
    expect(await run('p.yaml', '--mock', 'm.yaml')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/warning: no task or step is named "elsewhere"/),
    });
    failing.spec.pipelineSpec.tasks[0] = task('gate');
    write('p.yaml', JSON.stringify(failing).replace('"push"', '"publish"'));
    expect(await windlass('retry', '@latest')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('mocks "push"'),
    });
    for (const [name, content] of [
      ['p.yaml', failing],
      ['m.yaml', ''],
      ['windlass.yaml', '{}'],
    ])
      write(name, content);
    expect(resultsOf(await windlass('retry', '@latest', '-o', 'json'))).toEqual({ said: 'abc d1' });
  });

  test.each([
    [['--mock', 'clon'], /did you mean "clone"/],
    [['--mock', 'clone:comit=1'], /did you mean "commit"/],
    [['--mock', 'clone:commit'], /needs a value/],
    [['--mock', 'clone', '--mock', 'clone=fail'], /mocked twice/],
    [['--mock', 'none.yaml'], /can't be read/],
  ])('%j stops the run before it starts', async (args, message) => {
    expect(await project({ 'p.yaml': RELEASE }).run('p.yaml', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test('replace what could not run here, and hand on artifacts', async () => {
    const tasks = [
      { name: 'apply', template: 'resource' },
      { name: 'make', template: 'maker' },
      {
        name: 'read',
        template: 'reader',
        depends: 'make',
        arguments: { artifacts: [{ name: 'f', from: '{{tasks.make.outputs.artifacts.f}}' }] },
      },
    ];
    const { run } = project({
      'p.yaml': workflow([
        dag('main', tasks),
        { name: 'resource', resource: { action: 'create', manifest: 'apiVersion: v1\nkind: ConfigMap' } },
        shell('maker', 'exit 1', { outputs: { artifacts: [{ name: 'f', path: '/f' }] } }),
        shell('reader', 'cat {{inputs.artifacts.f.path}}', { inputs: { artifacts: [{ name: 'f', path: '/tmp/f' }] } }),
      ]),
    });
    expect(await run('p.yaml', '--mock', 'make:f=hello')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--mock apply'),
    });
    expect(await run('p.yaml', '--mock', 'make:f=hello', '--mock', 'apply')).toMatchObject({
      code: 0,
      lines: expect.arrayContaining(['[read] hello']),
    });
  });
});

describe('windlass graph', () => {
  const main = dag('main', [
    { name: 'end', template: 'loop', depends: 'flip.Failed', when: `"{{workflow.name}}" == "<b>\\"]%%"` },
    { name: 'flip', template: 'say', withItems: [1, 2], ...passing({ x: '{{item}}' }) },
  ]);
  const content = file(
    workflow(
      [
        main,
        steps('loop', [{ name: 'again', template: 'loop' }]),
        shell('say', 'true', takes('x')),
        shell('idle', 'true'),
      ],
      { onExit: 'idle' },
    ),
  );
  const draw = async (format) =>
    (await project({ 'p.yaml': content, 'windlass.yaml': 'output: json' }).windlass('graph', 'p.yaml', '-o', format))
      .stdout;

  test('as text', async () => {
    expect((await draw('text')).split('\n')).toEqual([
      'Workflow wf',
      '├─ flip  (say)',
      '│    for each of 2 items',
      '├─ end  (loop, steps)  after flip (Failed)',
      '│  │ when "{{workflow.name}}" == "<b>\\"]%%"',
      '│  └─ again  (loop, steps)  ↻ recursion',
      '└─ onExit  (idle)  finally',
      '',
    ]);
  });

  test('as Mermaid and DOT, in which names stay text', async () => {
    const [mermaid, dot] = [await draw('mermaid'), await draw('dot')];
    expect(mermaid).toContain('when #34;{{workflow.name}}#34; == #34;#60;b#62;#92;#34;]#37;#37;#34;"]]');
    expect(mermaid).toContain('g0n1 -->|"Failed"| g0n0');
    expect(mermaid).toContain('g1n0 -.->|"recursion"| g1n0');
    expect(dot).toContain(String.raw`when \"{{workflow.name}}\" == \"<b>\\\"]%%\""`);
    expect(dot).toContain('g0n0 -> g1n0 [style=dashed, lhead=cluster_g1];');
  });

  test('needs no params', async () => {
    expect((await project().windlass('graph', join(examples, 'ci'))).stdout).toContain('rollback  (roll-out)  finally');
  });
});

test('windlass render prints each pod with its commands and scheduling, and no Secret', async () => {
  const env = [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'login', key: 'token' } } }];
  const use = {
    name: 'use',
    taskSpec: {
      steps: [
        { name: 's', image: 'tool', args: ['$(tasks.a.results.r)'], env, computeResources: { limits: { cpu: '2' } } },
      ],
    },
  };
  const run = pipelineRun(
    { tasks: [task('a', 'date > $(results.r.path)'), use] },
    { taskRunTemplate: { podTemplate: { nodeSelector: { disk: 'ssd' } } } },
  );
  const { windlass, home } = project({
    'p.yaml': files(run, core('Secret', 'login', { stringData: { token: 'hunter2-hunter2' } })),
  });
  const { code, stdout } = await windlass('render', 'p.yaml', '-o', 'json', '--mock', 'a:r=$(HOME)');
  const [first, second] = stdout.split(/^(?=\{)/m).map((text) => JSON.parse(text));
  expect(first.metadata.annotations['script.windlass.dev/step-s']).toContain('date > /tekton/results/r');
  expect(second).toMatchObject({
    kind: 'Pod',
    metadata: { name: 'pr-use-pod', labels: { 'tekton.dev/pipelineTask': 'use' } },
    spec: {
      nodeSelector: { disk: 'ssd' },
      containers: [{ name: 'step-s', image: 'tool', args: ['$$(HOME)'], env, resources: { limits: { cpu: '2' } } }],
    },
  });
  expect([code, stdout.includes('hunter2'), existsSync(home)]).toEqual([0, false, false]);
});
