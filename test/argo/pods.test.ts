// What needs real processes, files or sockets.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { needsSandbox, project, runYaml, scratchFolder, until } from '../support/windlass.ts';
import { call } from './simulation.ts';
import {
  dag,
  file,
  gives,
  nodeOf,
  nodesOf,
  passing,
  phasesOf,
  resource,
  shell,
  steps,
  takes,
  workflow,
} from './workflows.ts';

const say = shell('say', 'echo "{{inputs.parameters.text}}"', takes('text'));
const mounting = (name, mountPath = `/${name}`) => ({ volumeMounts: [{ name, mountPath }] });
const sh = (name, line, more = {}) => ({ name, image: 'busybox', command: ['sh', '-ec', line], ...more });

describe('starting', () => {
  test('-p sets declared and undeclared parameters, and --entrypoint chooses the template', async () => {
    const other = shell(
      'other',
      'echo {{workflow.parameters.a}} {{workflow.parameters.b}} {{inputs.parameters.c}}',
      takes('c'),
    );
    const content = workflow([say, other], { ...passing({ a: 'old' }), entrypoint: undefined });
    const { logs } = await runYaml(
      content,
      '--entrypoint',
      'other',
      '-p',
      'a=1',
      '-p',
      'b={{=1+1}}',
      '-p',
      'c={{workflow.name}}',
    );
    expect(logs).toEqual(['1 2 wf']);
  });

  test('a parameter that nothing reads is refused', async () => {
    const { errors } = await run(workflow([say], passing({ text: 'x' })), { params: { txet: 'y' } });
    expect(errors).toMatchObject([{ hint: 'did you mean "text"?' }]);
  });

  test.each([
    ['WorkflowTemplate', (spec) => spec, 'workflow-template'],
    ['CronWorkflow', (workflowSpec) => ({ schedule: '@daily', workflowSpec }), 'cron-workflow'],
  ])('a %s is started once by hand', async (kind, wrap, label) => {
    const { logs, resource: ran } = await run(resource(kind, wrap(workflow([say], passing({ text: 'x' })).spec)), {
      params: { text: 'y' },
    });
    expect(logs).toEqual(['y']);
    expect(ran).toMatchObject({
      kind: 'Workflow',
      metadata: { generateName: 'wf-', labels: { [`workflows.argoproj.io/${label}`]: 'wf' } },
    });
  });

  test('ttlStrategy takes a run out of history', async () => {
    const { run: runIn, windlass } = project({
      'test.yaml': workflow([say], { ...passing({ text: 'x' }), ttlStrategy: { secondsAfterSuccess: 0 } }),
    });
    expect((await runIn('test.yaml')).code).toBe(0);
    expect((await windlass('get', 'wf')).code).not.toBe(0);
  });
});

describe('containers', () => {
  test('a script is the last argument, and a failure has the exit code', async () => {
    const script = { command: ['sh', '-c', 'echo "$0"; . "$1"'], args: ['first'] };
    const { logs, resource: ran } = await run(workflow([shell('main', 'exit 3', { script })]));
    expect(logs).toEqual(['first']);
    expect(nodeOf(ran, 'wf')).toMatchObject({
      phase: 'Failed',
      message: 'main: Error (exit code 3)',
      outputs: { exitCode: '3' },
    });
  });

  test('init containers and sidecars mirror the mounts, and stopping a sidecar is no failure', async (context) => {
    needsSandbox(context);
    const mirrored = { mirrorVolumeMounts: true };
    const main = shell('main', 'until [ -e /work/side ]; do sleep 0.05; done; cat /work/init /work/side', {
      script: mounting('work'),
      volumes: [{ name: 'work', emptyDir: {} }],
      initContainers: [sh('setup', 'echo init > /work/init; echo ready', mirrored)],
      sidecars: [sh('side', 'echo side > /work/tmp; mv /work/tmp /work/side; exec sleep 100', mirrored)],
    });
    expect(await run(workflow([main]))).toMatchObject({
      phase: 'succeeded',
      lines: ['[wf/setup] ready', '[wf] init', '[wf] side'],
    });
  });

  test('a sidecar that fails by itself fails the step', async () => {
    const { resource: ran } = await run(workflow([shell('main', 'sleep 1', { sidecars: [sh('side', 'exit 4')] })]));
    expect(ran.status).toMatchObject({ phase: 'Failed', message: 'side: Error (exit code 4)' });
  });

  test('the containers of a set follow their dependencies, and each has a node', async () => {
    const containers = [
      sh('never', 'true', { dependencies: ['main'] }),
      sh('main', 'echo two; exit 2', { dependencies: ['first'] }),
      sh('first', 'echo one'),
    ];
    const { lines, resource: ran } = await run(
      workflow([{ name: 'set', containerSet: { containers, retryStrategy: { retries: 2 } } }]),
    );
    expect(lines).toEqual(['[wf/first] one', '[wf/main] two', '[wf/main] two']);
    expect(phasesOf(ran)).toEqual({ wf: 'Failed', first: 'Succeeded', main: 'Failed', never: 'Error' });
    expect(nodeOf(ran, 'first')).toMatchObject({
      type: 'Container',
      boundaryID: 'wf',
      children: [nodeOf(ran, 'main').id],
    });
  });

  test('a claim is shared by the steps of a run', async (context) => {
    needsSandbox(context);
    const append = shell('append', 'echo x >> /work/log; wc -l < /work/log', { script: mounting('work') });
    const volumeClaimTemplates = [{ metadata: { name: 'work' }, spec: {} }];
    expect(
      (
        await run(
          workflow([steps('main', [call('a', 'append'), call('b', 'append')]), append], { volumeClaimTemplates }),
        )
      ).logs,
    ).toEqual(['1', '2']);
  });
});

describe('large values', () => {
  const make = shell('make', `{ printf '["'; head -c 10000000 /dev/zero | tr '\\0' x; printf '"]'; } | tee out`, {
    outputs: { parameters: [{ name: 'out', valueFrom: { path: 'out' } }] },
  });
  const big = '{{steps.make.outputs.parameters.out}}';
  const quiet = { ...make, script: { ...make.script, source: make.script.source.replace('| tee', '>') } };

  test('10 MB passes through a script, a file and a loop', async () => {
    const count = shell('count', "wc -c <<'END'\n{{inputs.parameters.text}}\nEND", takes('text'));
    const read = shell('read', 'wc -c < "{{inputs.artifacts.blob.path}}"', {
      inputs: { artifacts: [{ name: 'blob', path: '/in/blob' }] },
    });
    const main = steps('main', [
      call('make', 'make'),
      call('script', 'count', passing({ text: big })),
      call('file', 'read', { arguments: { artifacts: [{ name: 'blob', raw: { data: big } }] } }),
      call('loop', 'count', { withParam: big, ...passing({ text: '{{item}}' }) }),
    ]);
    expect((await run(workflow([main, quiet, count, read]))).logs.map(Number)).toEqual([
      10_000_005, 10_000_004, 10_000_001,
    ]);
  });

  test('one too long for an argument is an error that says so', async () => {
    const use = {
      name: 'use',
      ...takes('text'),
      container: { image: 'busybox', command: ['echo', '{{inputs.parameters.text}}'] },
    };
    const { resource: ran } = await run(
      workflow([steps('main', [call('make', 'make'), call('use', 'use', passing({ text: big }))]), quiet, use]),
    );
    expect(nodeOf(ran, 'use')).toMatchObject({ phase: 'Error', message: expect.stringContaining('128 KiB') });
  });
});

describe('artifacts', () => {
  const make = (artifact, more = {}) =>
    shell('make', 'mkdir -p out/sub; echo inner > out/sub/file; echo made', {
      outputs: { artifacts: [{ name: 'out', path: 'out', ...artifact }] },
      ...more,
    });
  const use = (line, input = {}) =>
    shell('use', `in="{{inputs.artifacts.in.path}}"; ${line}`, {
      inputs: { artifacts: [{ name: 'in', path: '/in/it', ...input }] },
    });
  const from = '{{steps.make.outputs.artifacts.out}}';
  const handing = (argument, first = {}) =>
    steps('main', [
      call('make', 'make', first),
      call('use', 'use', { arguments: { artifacts: [{ name: 'in', ...argument }] } }),
    ]);
  const keysIn = (home) =>
    readdirSync(home, { recursive: true }).filter((path) => /\.(?:tgz|log)$/.test(path) && path.includes('artifacts'));

  test.each([
    ['a tar', {}, { from }, 'cat "$in/sub/file"'],
    ['a zip', { archive: { zip: {} } }, { from }, 'cat "$in/sub/file"'],
    ['a subPath', { archive: { none: {} } }, { from, subPath: 'sub/file' }, 'cat "$in"'],
    [
      'a bare key',
      { s3: { key: '{{workflow.uid}}/it.tgz' } },
      { s3: { key: '{{workflow.uid}}/it.tgz' } },
      'cat "$in/sub/file"',
    ],
    ['a global', { globalName: 'g' }, { from: '{{workflow.outputs.artifacts.g}}' }, 'cat "$in/sub/file"'],
  ])('%s arrives', async (_, output, argument, line) => {
    expect((await run(workflow([handing(argument), make(output), use(line)]))).logs).toEqual(['made', 'inner']);
  });

  test('fromExpression chooses among the artifacts of steps that may be skipped', async () => {
    const fromExpression = 'steps.no.outputs.artifacts.out ?? steps.yes.outputs.artifacts.out';
    const inner = steps('inner', [[call('no', 'make', { when: 'false' }), call('yes', 'make')]], {
      outputs: { artifacts: [{ name: 'out', fromExpression }] },
    });
    expect(
      (await run(workflow([handing({ from }, { template: 'inner' }), inner, make({}), use('cat "$in/sub/file"')])))
        .logs,
    ).toEqual(['made', 'inner']);
  });

  test('a raw artifact gets its mode', async () => {
    const main = use('"$in"', { mode: 0o755, raw: { data: '#!/bin/sh\necho {{workflow.name}}' } });
    expect((await run(workflow([main]))).logs).toEqual(['wf']);
  });

  test("a skipped step's artifact is left out if optional, and an error if not", async () => {
    const attempt = (optional) =>
      run(workflow([handing({ from }, { when: 'false' }), make({}), use('[ -e "$in" ] || echo none', { optional })]));
    expect((await attempt(true)).logs).toEqual(['none']);
    expect(nodeOf((await attempt(false)).resource, 'use').message).toContain('optional: true');
  });

  test('an output that was never made is an error unless optional', async () => {
    const phases = [true, false].map(
      async (optional) => (await run(workflow([make({ path: 'nowhere', optional })]))).phase,
    );
    expect(await Promise.all(phases)).toEqual(['succeeded', 'error']);
  });

  test('logs are archived, and artifactGC removes only what it is set for', async () => {
    const home = scratchFolder();
    const { resource: ran } = await run(
      workflow([make({ artifactGC: { strategy: 'OnWorkflowCompletion' } })], { archiveLogs: true }),
      { home },
    );
    expect(nodeOf(ran, 'wf').outputs.artifacts).toMatchObject([
      { s3: { key: expect.stringMatching(/^wf\/wf-\w{8}\/out.tgz$/) }, deleted: true },
      { name: 'main-logs', s3: { key: expect.stringMatching(/^wf\/wf-\w{8}\/main.log$/) } },
    ]);
    expect(keysIn(home).map((path) => readFileSync(join(home, path), 'utf8'))).toEqual(['made\n']);
  });

  test('a data template lists keys and transforms the list', async () => {
    const transformation = [{ expression: 'filter(data, # endsWith "file")' }, { expression: 'map(data, upper(#))' }];
    const list = {
      name: 'list',
      data: { source: { artifactPaths: { name: 'all', s3: { key: 'tree' } } }, transformation },
    };
    const main = steps('main', [
      call('make', 'make'),
      call('list', 'list'),
      call('say', 'say', { withParam: '{{steps.list.outputs.result}}', ...passing({ text: '{{item}}' }) }),
    ]);
    expect((await run(workflow([main, make({ archive: { none: {} }, s3: { key: 'tree' } }), list, say]))).logs).toEqual(
      ['made', 'TREE/SUB/FILE'],
    );
  });
});

describe('http templates', () => {
  async function request(http, ...others) {
    const answer = async (incoming, response) => {
      const body = Buffer.concat(await incoming.toArray());
      response
        .writeHead(Number(incoming.url.slice(1)), { 'x-seen': incoming.headers.authorization ? 'yes' : 'no' })
        .end(`${incoming.method} ${body}`);
    };
    const server = createServer((incoming, response) => void answer(incoming, response)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}/${http.url}`;
    return (await run(file(workflow([{ name: 'main', http: { ...http, url } }]), ...others))).resource;
  }

  test.each([
    [
      { url: 201, method: 'PUT', body: '{{workflow.name}}' },
      { phase: 'Succeeded', outputs: { result: 'PUT wf' } },
    ],
    [{ url: 200, method: 'POST', bodyFrom: { bytes: 'aGk=' } }, { outputs: { result: 'POST hi' } }],
    [{ url: 503 }, { phase: 'Failed', message: 'received non-2xx response code: 503' }],
    [{ url: 404, successCondition: 'response.statusCode == 404' }, { phase: 'Succeeded' }],
    [{ url: 200, successCondition: 'response.body contains "x"' }, { phase: 'Failed' }],
  ])('%j', async (http, node) => {
    expect(nodeOf(await request(http), 'wf')).toMatchObject({ type: 'HTTP', ...node });
  });

  test('a header comes from a Secret, which stays out of the status', async () => {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'api' }, stringData: { token: 'opensesame' } };
    const headers = [{ name: 'Authorization', valueFrom: { secretKeyRef: { name: 'api', key: 'token' } } }];
    const ran = await request(
      { url: 200, headers, successCondition: 'response.headers["X-Seen"][0] == "yes"' },
      secret,
    );
    expect(ran.status.phase).toBe('Succeeded');
    expect(JSON.stringify(ran)).not.toContain('opensesame');
  });
});

describe('what runs share', () => {
  const unnamed = (content) => ({ ...content, metadata: { generateName: 'wf-' } });

  test('a memoized template runs once for each key, until its entry is too old', async () => {
    const home = scratchFolder();
    const attempt = async (key, maxAge?) => {
      const work = shell('work', 'echo ran; echo {{workflow.name}} > out', {
        memoize: { key, maxAge, cache: { configMap: { name: 'cache' } } },
        outputs: { parameters: [gives('by', { valueFrom: { path: 'out' } })] },
      });
      const { logs, resource: ran } = await run(unnamed(workflow([work])), { home });
      const [{ memoizationStatus, outputs }] = nodesOf(ran);
      return { logs, hit: memoizationStatus.hit, by: outputs.parameters[0].value };
    };
    const { by } = await attempt('a');
    expect(await attempt('a')).toEqual({ logs: [], hit: true, by });
    expect(await attempt('b')).toMatchObject({ logs: ['ran'], hit: false });
    expect(await attempt('a', '1ms')).toMatchObject({ logs: ['ran'], hit: false });
  });

  test('a cache entry is passed over if it lacks an output or its artifact is gone', async () => {
    const home = scratchFolder();
    const attempt = async (key, outputs, spec = {}) => {
      const work = shell('work', 'echo x > out', {
        memoize: { key, cache: { configMap: { name: 'cache' } } },
        outputs,
      });
      return nodesOf((await run(unnamed(workflow([work], spec)), { home })).resource)[0].memoizationStatus.hit;
    };
    const artifacts = [{ name: 'f', path: 'out' }];
    expect([await attempt('a', {}), await attempt('a', { artifacts }), await attempt('a', { artifacts })]).toEqual([
      false,
      false,
      true,
    ]);
    await attempt('b', { artifacts }, { artifactGC: { strategy: 'OnWorkflowCompletion' } });
    expect(await attempt('b', { artifacts })).toBe(false);
  });

  test('a subPath of a packed artifact says how to unpack it', async () => {
    const make = shell('make', 'mkdir d', { outputs: { artifacts: [{ name: 'd', path: 'd' }] } });
    const use = shell('use', 'true', { inputs: { artifacts: [{ name: 'f', path: '/tmp/f' }] } });
    const artifacts = [{ name: 'f', from: '{{steps.a.outputs.artifacts.d}}', subPath: 'f' }];
    const { resource: ran } = await run(
      workflow([steps('main', [call('a', 'make'), call('b', 'use', { arguments: { artifacts } })]), make, use]),
    );
    expect(nodeOf(ran, 'b').message).toContain('is kept as one archive');
  });

  test('a wait for a lock shows in the status and the list of runs, and ends with the timeout', async () => {
    const synchronization = { mutexes: [{ name: 'm' }] };
    const { write, startRun, windlass } = project();
    const hold = { name: 'hold', suspend: {}, synchronization };
    const content = (name, template, spec = {}) => ({ ...workflow([template], spec), metadata: { name } });
    write('holder.yaml', content('holder', hold));
    write('hasty.yaml', content('hasty', shell('work', 'true', { synchronization, timeout: '100ms' })));
    write('patient.yaml', content('patient', shell('work', 'true'), { synchronization }));
    const holder = startRun('holder.yaml');
    await holder.printed('is suspended');
    expect((await startRun('hasty.yaml').ended).stderr).toContain('timeout');
    const patient = startRun('patient.yaml');
    await patient.printed('patient is waiting for default/Mutex/m');
    const locksOf = async (name) =>
      JSON.parse((await windlass('get', name, '-o', 'json')).stdout).status.synchronization;
    expect(await locksOf('holder')).toEqual({
      mutex: { holding: [{ mutex: 'default/Mutex/m', holder: 'default/holder/holder' }] },
    });
    expect(await locksOf('patient')).toEqual({ mutex: { waiting: [{ mutex: 'default/Mutex/m' }] } });
    expect((await windlass('list')).stdout).toMatch(/holder +Workflow +Suspended/);
    await windlass('resume', 'holder');
    expect([(await holder.ended).code, (await patient.ended).code]).toEqual([0, 0]);
  });

  const inside = (source, synchronization) =>
    shell('work', source, { synchronization, script: { ...mounting('work'), workingDir: '/work' } });

  test('a semaphore lets in as many as its ConfigMap says', async () => {
    const sizes = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'sizes' }, data: { work: '2' } };
    const source = 'mkdir in-{{pod.name}}; sleep 0.5; ls | wc -l; rmdir in-{{pod.name}}';
    const work = inside(source, { semaphores: [{ configMapKeyRef: { name: 'sizes', key: 'work' } }] });
    const content = file(workflow([dag('main', [call('each', 'work', { withSequence: { count: 5 } })]), work]), sizes);
    const { logs } = await run(content, { workspaces: { work: scratchFolder() } });
    expect([logs.length, Math.max(...logs.map(Number))]).toEqual([5, 2]);
  });

  test("a workflow's mutex holds another process back", async () => {
    const work = inside('echo in; mkdir held; until [ -e go ]; do sleep 0.05; done; rmdir held', undefined);
    const { folder, write, startRun, windlass } = project();
    const content = (name) => ({
      ...workflow([work], { synchronization: { mutexes: [{ name: 'deploy' }] } }),
      metadata: { name },
    });
    for (const name of ['first', 'second']) write(`${name}.yaml`, content(name));
    const first = startRun('first.yaml', '-w', `work=${folder}`);
    await first.printed('[first] in');
    const second = startRun('second.yaml', '-w', `work=${folder}`);
    await until(async () =>
      (await windlass('get', 'second', '-o', 'json')).stdout.includes('waiting for default/Mutex/deploy'),
    );
    write('go', '');
    expect([(await first.ended).code, (await second.ended).code]).toEqual([0, 0]);
  });

  test('an approval is answered from another process', async () => {
    const approve = {
      name: 'approve',
      suspend: {},
      inputs: { parameters: [{ name: 'ok', default: 'no', enum: ['yes', 'no'] }] },
      outputs: { parameters: [{ name: 'ok', valueFrom: { supplied: {} } }] },
    };
    const main = steps('main', [
      call('ask', 'approve'),
      call('say', 'say', passing({ text: '{{steps.ask.outputs.parameters.ok}}' })),
    ]);
    const { startRun, windlass } = project({ 'test.yaml': workflow([main, approve, say]) });
    const engine = startRun('test.yaml');
    await until(async () => (await windlass('get', 'wf', '-o', 'json')).stdout.includes('"type": "Suspend"'));
    expect((await windlass('resume', 'wf', 'ask', '-p', 'ok=maybe')).code).not.toBe(0);
    expect((await windlass('resume', 'wf', 'ask', '-p', 'ok=yes')).code).toBe(0);
    expect((await engine.ended).logs).toEqual(['yes']);
  });
});

test("an output's default stands in for a folder at its path", async () => {
  const parameters = [gives('p', { valueFrom: { path: 'out', default: 'none' } })];
  const { phase, resource: ran } = await run(workflow([shell('main', 'mkdir out', { outputs: { parameters } })]));
  expect([phase, nodesOf(ran)[0].outputs.parameters]).toEqual(['succeeded', [{ name: 'p', value: 'none' }]]);
});
