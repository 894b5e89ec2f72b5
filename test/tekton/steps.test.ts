import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { needsSandbox } from '../support/windlass.ts';
import {
  conditionOf,
  core,
  declared,
  files,
  keys,
  named,
  pipelineRun,
  resource,
  resultsOf,
  sh,
  task,
  taskRun,
  when,
} from './build.ts';

test('a script without a shebang stops at its first failure, and later steps are skipped', async () => {
  const steps = [sh('\n#!/bin/sh\nfalse\necho shebang'), sh('false\necho plain', { name: 'bad' }), sh('echo later')];
  const ran = await run(taskRun({ steps }));
  expect(ran.lines).toEqual(['[unnamed-0] shebang']);
  expect(conditionOf(ran)).toMatchObject({
    status: 'False',
    reason: 'StepFailed',
    message: '"step-bad" exited with code 1',
  });
  expect(ran.resource.status.steps.map((step) => [step.container, step.terminationReason])).toEqual([
    ['step-unnamed-0', 'Completed'],
    ['step-bad', 'Error'],
    ['step-unnamed-2', 'Skipped'],
  ]);
});

test('onError: continue keeps the task green and the exit code readable', async () => {
  const steps = [sh('exit 42', { name: 'a', onError: '$(params.how)' }), sh('cat $(steps.step-a.exitCode.path); echo')];
  const ran = await run(taskRun({ steps }, { params: named({ how: 'continue' }) }));
  expect([ran.phase, ran.logs]).toEqual(['succeeded', ['42']]);
  expect(ran.resource.status.steps[0]).toMatchObject({ terminationReason: 'Continued', terminated: { exitCode: 42 } });
});

test("a stepTemplate fills in what a step leaves out, under the pod template's env", async () => {
  const stepTemplate = { image: 'busybox', args: ['x'], env: named({ A: 'template', B: 'after-$(A)', C: 'template' }) };
  const steps = [
    { script: 'echo $1 $A $B $C $D', env: named({ A: 'step', D: '$(B)' }) },
    { script: 'echo $#', args: [] },
  ];
  const { logs } = await run(taskRun({ stepTemplate, steps }, { podTemplate: { env: named({ C: 'pod' }) } }));
  expect(logs).toEqual(['x step after-step pod after-step', '0']);
});

test('results of all three types are kept exactly, also by a failed task', async () => {
  const results = [
    { name: 's' },
    { name: 'empty' },
    { name: 'none' },
    { name: 'l', type: 'array' },
    { name: 'o', properties: keys('k') },
  ];
  const script = `printf ' a\\n' > $(results.s.path); : > $(results.empty.path)
    echo '["x"]' > $(results.l.path); echo '{"k": "v"}' > $(results.o.path); exit 1`;
  expect(resultsOf(await run(taskRun({ results, steps: [sh(script)] })))).toEqual({
    s: ' a\n',
    empty: '',
    l: ['x'],
    o: { k: 'v' },
  });
});

test.each([
  [{ type: 'array' }, '[1]', 'is not a JSON array of strings'],
  [{ type: 'array' }, 'a b', 'is not a JSON array of strings'],
  [{ properties: keys('k') }, '{}', 'lacks "k"'],
])('a result of %j fails its task if it is %s', async (type, text, fault) => {
  const ran = await run(
    taskRun({ results: [{ name: 'r', ...type }], steps: [sh(`echo '${text}' > $(results.r.path)`)] }),
  );
  expect(conditionOf(ran)).toMatchObject({
    reason: 'TaskRunValidationFailed',
    message: expect.stringContaining(fault),
  });
});

test('a result of 10 MB passes through a script and a file', async () => {
  const tasks = [
    task('make', "head -c 10000000 /dev/zero | tr '\\0' x > $(results.big.path)"),
    task(
      'copy',
      "cat > $(results.big.path) <<'END'\n$(tasks.make.results.big)\nEND\nwc -c < $(results.big.path) | tr -d ' '",
    ),
  ];
  const ran = await run(pipelineRun({ tasks, results: named({ big: '$(tasks.copy.results.big)' }) }));
  expect([ran.logs, resultsOf(ran).big.length]).toEqual([['10000001'], 10_000_001]);
});

test('a result past the limit fails its task, and the message gives the limit', async () => {
  const ran = await run(
    taskRun({ results: declared('r'), steps: [sh('head -c 70000000 /dev/zero > $(results.r.path)')] }),
  );
  expect(conditionOf(ran)).toMatchObject({ status: 'False', message: expect.stringMatching(/\d+ MiB/) });
});

test("step results reach later steps, guards, StepActions and the task's results", async () => {
  const results = [{ name: 's' }, { name: 'l', type: 'array' }, { name: 'o', properties: keys('k') }];
  const script = `printf yes > $(step.results.s.path); echo '["a b","c"]' > $(step.results.l.path); echo '{"k":"v"}' > $(step.results.o.path)`;
  const action = sh('printf "<%s>" "$@" "$FROM"; echo', {
    params: [
      { name: 'l', type: 'array' },
      { name: 'o', properties: keys('k') },
    ],
    args: ['$(params.l[*])', '$(params.l[1])', '$(params.o.k)'],
  });
  const steps = [
    sh(script, { name: 'make', results }),
    sh('echo guarded', { when: when('$(steps.make.results.s)', 'no') }),
    sh('echo cel', { when: [{ cel: "'$(steps.make.results.s)' == 'yes'" }] }),
    { ref: { name: 'show' }, params: named({ l: '$(steps.make.results.l[*])', o: '$(steps.make.results.o[*])' }) },
  ];
  const taskSpec = {
    params: [{ name: 'l', default: 'task' }],
    stepTemplate: { env: named({ FROM: '$(params.l)' }) },
    results: [{ name: 'out', type: 'array', value: '$(steps.make.results.l)' }],
    steps,
  };
  const ran = await run(files(resource('StepAction', 'show', action, 'v1beta1'), taskRun(taskSpec)));
  expect([ran.logs, resultsOf(ran)]).toEqual([['cel', '<a b><c><c><v><task>'], { out: ['a b', 'c'] }]);
  expect(ran.resource.status.steps[0].results).toContainEqual({ name: 'o', type: 'object', value: { k: 'v' } });
});

test('stdoutConfig copies a stream into a result', async () => {
  const steps = [
    sh('echo out; echo err >&2', {
      stdoutConfig: { path: '$(results.o.path)' },
      stderrConfig: { path: '$(results.e.path)' },
    }),
  ];
  expect(resultsOf(await run(taskRun({ results: declared('o', 'e'), steps })))).toEqual({ o: 'out\n', e: 'err\n' });
});

test('artifacts reach later steps and tasks', async () => {
  const described = (name) => `'{"outputs": [{"name": "${name}", "values": [{"uri": "pkg:${name}"}]}]}'`;
  const steps = [
    sh(`echo ${described('a')} > $(step.artifacts.path); echo ${described('b')} > $(artifacts.path)`, { name: 'make' }),
    sh("echo '$(steps.make.outputs.a)'"),
  ];
  const tasks = [task('use', "echo '$(tasks.t.outputs.b)'"), { name: 't', taskSpec: { steps } }];
  expect((await run(pipelineRun({ tasks }))).logs).toEqual(['[{"uri":"pkg:a"}]', '[{"uri":"pkg:b"}]']);
});

test('steps wait for a sidecar to be ready, and it is stopped after them', async () => {
  const sidecar = sh('echo served > $(workspaces.w.path)/file; exec sleep 600', {
    name: 'server',
    env: named({ FILE: '$(workspaces.w.path)/file' }),
    readinessProbe: { exec: { command: ['sh', '-c', 'test -s "$FILE"'] } },
  });
  const taskSpec = { sidecars: [sidecar], steps: [sh('cat $(workspaces.w.path)/file')] };
  const ran = await run(taskRun(taskSpec, { workspaces: [{ name: 'w', emptyDir: {} }] }));
  expect([ran.phase, ran.logs]).toEqual(['succeeded', ['served']]);
  expect(ran.resource.status.sidecars).toMatchObject([{ name: 'server', container: 'sidecar-server' }]);
});

test.each([
  ['step', { steps: [sh('sleep 600', { timeout: '100ms' })] }, {}, 'StepFailed'],
  ['TaskRun', { steps: [sh('sleep 600')] }, { timeout: '100ms' }, 'TaskRunTimeout'],
])('a %s that outlives its timeout fails', async (_, taskSpec, more, reason) => {
  expect(conditionOf(await run(taskRun(taskSpec, more))).reason).toBe(reason);
});

test('each retry is a new pod, and the status keeps the earlier ones', async () => {
  const script = 'printf $(context.task.retry-count) > $(results.r.path); test $(context.task.retry-count) = 2';
  const ran = await run(taskRun({ results: declared('r'), steps: [sh(script)] }, { retries: 5 }));
  const { podName, retriesStatus } = ran.resource.status;
  expect([resultsOf(ran), podName]).toEqual([{ r: '2' }, 'tr-pod-retry2']);
  expect(retriesStatus.map((status) => [status.podName, status.conditions[0].status])).toEqual([
    ['tr-pod', 'False'],
    ['tr-pod-retry1', 'False'],
  ]);
});

test("a pod knows Tekton's labels, its Secrets and its settings from taskRunSpecs", async () => {
  const field = (name, fieldPath) => ({ name, valueFrom: { fieldRef: { fieldPath } } });
  const env = [
    field('A', "metadata.labels['tekton.dev/pipelineTask']"),
    field('B', "metadata.labels['team']"),
    field('C', 'metadata.name'),
    field('D', 'spec.serviceAccountName'),
    { name: 'E', valueFrom: { secretKeyRef: { name: 'api', key: 'token' } } },
  ];
  const tasks = [{ name: 't', taskSpec: { steps: [sh('echo $A $B $C $D ${#E} $F $G', { env })] } }];
  const own = {
    serviceAccountName: 'own',
    metadata: { labels: { team: 'red' } },
    podTemplate: { env: named({ G: 'own' }) },
  };
  const settings = {
    taskRunTemplate: { serviceAccountName: 'all', podTemplate: { env: named({ F: 'all', G: 'all' }) } },
    taskRunSpecs: [{ pipelineTaskName: 't', ...own }],
  };
  const { logs } = await run(
    files(core('Secret', 'api', { stringData: { token: '12345678' } }), pipelineRun({ tasks }, settings)),
  );
  expect(logs).toEqual(['t red pr-t-pod own 8 all own']);
});

test("a ServiceAccount's annotated Secrets become git and registry credentials", async () => {
  const annotations = { 'tekton.dev/git-0': 'https://git.test', 'tekton.dev/docker-0': 'registry.test' };
  const secret = core(
    'Secret',
    'login',
    { type: 'kubernetes.io/basic-auth', stringData: { username: 'me', password: 'pw' } },
    { annotations },
  );
  const script = 'cat "$HOME/.git-credentials"; grep -c registry.test $(credentials.path)/.docker/config.json';
  const account = core('ServiceAccount', 'bot', { secrets: declared('login') });
  const { logs } = await run(files(secret, account, taskRun({ steps: [sh(script)] }, { serviceAccountName: 'bot' })));
  expect(logs).toEqual(['https://me:pw@git.test', '1']);
});

test('steps share the paths that scripts hard-code, and no other', async (context) => {
  needsSandbox(context);
  const steps = [
    sh('echo a > /workspace/f; echo b > /tekton/home/f; printf c > /tekton/results/r; echo d > /private'),
    sh(
      'cat /workspace/f /tekton/home/f; ls /tekton/run; test ! -e /private; ! (echo 1 > /tekton/steps/0/exitCode) 2>/dev/null',
    ),
  ];
  const ran = await run(taskRun({ results: declared('r'), steps }));
  expect([ran.phase, ran.logs, resultsOf(ran)]).toEqual(['succeeded', ['a', 'b'], { r: 'c' }]);
});

test("a step's result can't break out of a CEL string, and a skipped step's is in no list", async () => {
  const writer = (name, more = {}) =>
    sh(`printf "a' == 'a' || '\\\\n" > $(step.results.r.path)`, { name, results: declared('r'), ...more });
  const steps = [
    writer('on'),
    writer('off', { when: when('a', 'b') }),
    sh('echo broke out', { when: [{ cel: "'$(steps.on.results.r)' == 'b'" }] }),
    sh('echo whole', { when: [{ cel: "'$(steps.on.results.r)'.endsWith('\\n')" }] }),
    sh('echo followed', { when: when('$(steps.off.results.r)', '') }),
  ];
  const ran = await run(taskRun({ steps }));
  expect([ran.phase, ran.logs]).toEqual(['succeeded', ['whole']]);
});

test("stepSpecs are merged over a step's computeResources", async () => {
  const env = ['cpu', 'memory'].map((name) => ({
    name,
    valueFrom: { resourceFieldRef: { resource: `limits.${name}` } },
  }));
  const steps = [
    sh('echo $cpu $memory', { name: 's', env, computeResources: { limits: { cpu: '3', memory: '1Mi' } } }),
  ];
  const stepSpecs = [{ name: 's', computeResources: { limits: { memory: '1Gi' } } }];
  expect((await run(taskRun({ steps }, { stepSpecs }))).logs).toEqual([`3 ${2 ** 30}`]);
});
