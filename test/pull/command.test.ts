import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { Pulls } from '../../src/cli/terminal/pulls.ts';
import { findTool } from '../../src/system/index.ts';
import { pipelineRun, secret, workflow } from '../support/manifests.ts';
import { machinePrograms } from '../support/oci-image.ts';
import { inFrontOf, LOGIN } from '../support/registry.ts';
import { bin, needsSandbox, project } from '../support/windlass.ts';
import { layer, pullFixture } from './pulling.ts';

const { open, withPasswords, withTls, certificate, push, newFolder } = pullFixture();
const shell = machinePrograms('sh');
let pushed: Promise<unknown> | undefined;
beforeEach(async (context) => {
  needsSandbox(context);
  await (pushed ??= push('shell:1', { layers: [shell, layer('a')], config: { Env: ['WORD=pulled'] } }));
});

const RUN = ['run', 'run.yaml', '--runtime', 'sandbox'];
const saying = (image: string, container = {}, spec = {}) =>
  workflow([{ name: 'main', container: { image, command: ['sh', '-c', 'echo $WORD'], ...container } }], spec);
const asFile = (...resources: object[]) => ({
  'run.yaml': resources.map((each) => JSON.stringify(each)).join('\n---\n'),
});

/** Runs a shell command in the project's folder, with windlass as "$@". */
function inShell({ folder, env }: ReturnType<typeof project>, wrapper: string[], script: string, variables = {}) {
  const [program, ...args] = [...wrapper, 'sh', '-c', script, 'sh', process.execPath, bin, ...RUN];
  return new Promise<string>((resolve) =>
    execFile(program, args, { cwd: folder, env: { ...env, ...variables } }, (_, stdout, stderr) =>
      resolve(stdout + stderr),
    ),
  );
}

test('a step runs on a pulled image, and the next time with no request and no network code', async () => {
  const front = await inFrontOf(await open());
  const { windlass, start } = project({
    ...asFile(saying(`${front.host}/shell:1`)),
    'modules.cjs': "process.on('exit', () => console.error(process.moduleLoadList.join()))",
  });
  const run = () => start(RUN, { environment: { NODE_OPTIONS: '--require ./modules.cjs' } }).ended;
  expect(await windlass(...RUN, '--offline')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--offline.*--host-tools/),
  });
  const cold = await run();
  expect(cold).toMatchObject({ code: 0, logs: ['pulled'] });
  expect(cold.stderr).toMatch(/^Pulling \S+shell:1 \([\d.]+ MB\)\nPulled \S+ \([\d.]+ MB\) in .*NativeModule http,/ms);
  front.requests.length = 0;
  const warm = await run();
  expect(warm).toMatchObject({ code: 0, logs: ['pulled'] });
  expect(warm.stderr).not.toMatch(/Pulling|NativeModule (https?|tls),/);
  expect(front.requests).toEqual([]);
});

const account = {
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  metadata: { name: 'default' },
  imagePullSecrets: [{ name: 'login' }],
};
const listed = { imagePullSecrets: [{ name: 'login' }] };
const tektonRun = (image: string, spec = {}) =>
  pipelineRun({ a: { steps: { say: 'echo $WORD' }, step: { image } } }, { spec });

test.for<[string, (image: string) => object[]]>([
  ['a Workflow', (image) => [saying(image, {}, listed)]],
  ["a Workflow's account", (image) => [saying(image), account]],
  ['a PipelineRun', (image) => [tektonRun(image, { taskRunTemplate: { podTemplate: listed } })]],
  ["a PipelineRun's account", (image) => [tektonRun(image), account]],
])('the pull secret of %s logs in', async ([, resources]) => {
  const registry = await withPasswords();
  const login = secret('login', { '.dockerconfigjson': JSON.stringify({ auths: { [registry]: LOGIN } }) });
  const { windlass } = project(asFile(...resources(`${registry}/shell:1`), login));
  expect(await windlass(...RUN)).toMatchObject({ code: 0, logs: ['pulled'] });
});

test('imagePullPolicy is honoured, and bad settings are refused before the run', async () => {
  const { windlass, write } = project(asFile(saying(`${await open()}/shell:1`, { imagePullPolicy: 'Never' })));
  expect(await windlass(...RUN)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('imagePullPolicy is Never'),
  });
  const refused = await windlass(...RUN, '--registry-mirror', 'https://me:hidden@127.0.0.1');
  expect(refused).toMatchObject({ code: 2, stderr: expect.not.stringContaining('hidden') });
  expect(await windlass(...RUN, '--plain-http', 'http://a.test')).toMatchObject({ code: 2 });
  write('run.yaml', saying(`${await open()}/shell:1`, { imagePullPolicy: 'always' }));
  expect(await windlass(...RUN)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/run.yaml:\d+:\d+: .*Always/s),
  });
});

test('TLS goes through a proxy, and plain HTTP only where it is allowed', async () => {
  const [front, tlsPort] = [await inFrontOf(await open()), Number((await withTls()).split(':')[1])];
  const tunnels: string[] = [];
  const proxy = createServer((request, response) => {
    response.writeHead(307, { location: `http://${front.host}${new URL(request.url!).pathname}` }).end();
  }).on('connect', ({ url, headers }, socket) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:word')}`)
      return void socket.end('HTTP/1.1 407 No\r\n\r\n');
    tunnels.push(url!);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(tlsPort, '127.0.0.1'), socket, () => undefined);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const address = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const run = (login: string, ...args: string[]) => {
    const environment = { HTTPS_PROXY: login + address, HTTP_PROXY: address, NODE_EXTRA_CA_CERTS: certificate().cert };
    return project(asFile(saying('registry.test/shell:1'))).start([...RUN, ...args], { environment }).ended;
  };
  expect((await run('me:other@')).stderr).toContain(`the proxy ${address}: it answered 407`);
  expect(await run('me:word@')).toMatchObject({ code: 0, logs: ['pulled'] });
  expect([new Set(tunnels), front.requests]).toEqual([new Set(['registry.test:443']), []]);
  expect(await run('', '--plain-http', 'registry.test')).toMatchObject({ code: 0, logs: ['pulled'] });
});

test('after a kill in mid-pull, several processes at once fetch what is missing, once', async () => {
  let stalls = true;
  const front = await inFrontOf(await open(), (it) => it.isLayer && stalls && it.sendOnly(5000));
  const { start, windlass } = project(asFile(saying(`${front.host}/shell:1`)));
  const blobs = () => front.requests.filter(({ url }) => url!.includes('/blobs/'));
  const killed = start(RUN);
  await expect.poll(blobs, { timeout: 60_000 }).toHaveLength(3);
  await killed.kill();
  [stalls, front.requests.length] = [false, 0];
  const results = await Promise.all([1, 2, 3].map(() => windlass(...RUN)));
  expect(results.map(({ logs }) => logs)).toEqual([['pulled'], ['pulled'], ['pulled']]);
  expect(blobs()).toHaveLength(2);
});

test.for([
  ['downloading', '400k'],
  ['unpacking', '2m'],
])('a disk that fills while %s halts the run, which resumes once there is room', async ([, size]) => {
  const cache = newFolder();
  const script = `mount -t tmpfs -o size=${size} none "$WINDLASS_CACHE"
    "$@"; echo "status $?"; find "$WINDLASS_CACHE" -path '*draft?*' ! -name drafts -o -name '*.draft'
    mount -o remount,size=64m --options-mode ignore "$WINDLASS_CACHE"; "$1" "$2" resume flow`;
  const files = project(asFile(saying(`${await open()}/shell:1`, {}, { name: 'flow' })));
  const output = await inShell(files, ['unshare', '--user', '--map-root-user', '--mount'], script, {
    WINDLASS_CACHE: cache,
  });
  expect(output).toMatch(/^status 3\n\[.*\] pulled\n/);
  expect(output).toMatch(/cannot pull \S+: the disk that holds \S+ is full; free some space/);
});

test('a terminal shows a bar', async ({ skip }) => {
  skip(!findTool('script'), 'script is not installed');
  const log = `${newFolder()}/screen`;
  const front = await inFrontOf(
    await open(),
    ({ isLayer }) => isLayer && expect.poll(() => readFileSync(log, 'utf8'), { timeout: 60_000 }).toContain('░'),
  );
  const files = project(asFile(saying(`${front.host}/shell:1`)));
  const screen = await inShell(files, [], `script -qfec "stty rows 24 cols 80; $*" ${log} </dev/null`, {
    TERM: 'xterm',
  });
  expect(screen).toMatch(/░ 0.0 of [\d.]+ MB .*Pulled .*pulled/s);
});

test('a log gets a line at the start, every ten seconds and at the end', () => {
  const pulls = new Pulls();
  const at = (now: number, stage, bytes: number) => pulls.update({ image: 'a:1', stage, bytes, totalBytes: 4e6 }, now);
  expect([at(0, 'downloading', 0), at(9000, 'downloading', 1e6), at(10_000, 'downloading', 2e6)]).toEqual([
    'Pulling a:1 (4.0 MB)',
    undefined,
    'Pulling a:1: 2.0 of 4.0 MB',
  ]);
  expect(pulls.bars(80)).toEqual(['██████████░░░░░░░░░░ 2.0 of 4.0 MB  a:1']);
  expect([at(12_000, 'done', 4e6), pulls.bars(80)]).toEqual([
    expect.stringMatching(/^Pulled a:1 \(4.0 MB\) in 12/),
    [],
  ]);
});

test('a resumed run stays on the image that "latest" was when it began, and the next run moves on', async () => {
  const moveTo = (word: string) => push('moving:latest', { layers: [shell], config: { Env: [`WORD=${word}`] } });
  const command = ['sh', '-c', 'echo $WORD; until [ -e /w/go ]; do :; done'];
  const image = `${await open()}/moving`;
  const here = project(asFile(saying(image, { command, volumeMounts: [{ name: 'w', mountPath: '/w' }] })));
  await moveTo('old');
  const first = here.start([...RUN, '-w', 'w=.']);
  await first.printed('] old');
  await first.kill();
  await moveTo('new');
  here.write('go', '');
  expect((await here.windlass(...RUN, '-w', 'w=.')).logs).toEqual(['new']);
  const [, { uid }] = JSON.parse((await here.windlass('list', '-o', 'json')).stdout);
  expect((await here.windlass('resume', uid)).logs).toEqual(['old']);
  expect((await here.windlass(...RUN, '-w', 'w=.', '--offline')).logs).toEqual(['new']);
});
