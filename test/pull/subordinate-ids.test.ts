// An ordinary user with subordinate ids, who has them only inside a mount namespace of the test's own.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { findTool, requireTool } from '../../src/system/index.ts';
import { pipelineRun, secret, workflow } from '../support/manifests.ts';
import { machinePrograms, writeShellImage } from '../support/oci-image.ts';
import { AS_NOBODY, isRoot } from '../support/sandbox.ts';
import { bin, needsSandbox, project } from '../support/windlass.ts';

const NOBODY = 65534;

beforeEach((context) => {
  needsSandbox(context);
  context.skip(!isRoot, 'only root can lend a user subordinate ids');
  context.skip(!findTool('newuidmap') || !fs.existsSync('/etc/subuid'), 'uidmap is not installed');
  const [program, ...args] = [...AS_NOBODY, 'unshare', '-Ur', process.execPath, '-c', bin];
  context.skip(
    spawnSync(program, args).status !== 0,
    'an ordinary user has no user namespaces, or cannot read the checkout',
  );
});

function asUser(...resources: object[]) {
  const { folder, home, env } = project({
    'run.yaml': resources.map((each) => JSON.stringify(each)).join('\n---\n'),
    ids: `${NOBODY}:300000:65536\n`,
    'out/before': '',
  });
  const own = [
    ...machinePrograms('chown', 'setpriv'),
    { path: 'home/app', uid: 1000, mode: 0o700 },
    { path: 'home/app/work', uid: 1000, mode: 0o700 },
    { path: 'home/app/note', uid: 1000, mode: 0o600, content: 'mine' },
    { path: 'set-uid', uid: 42, mode: 0o4755, content: '' },
    { path: 'beyond', uid: 100_000, content: '' },
  ];
  const image = writeShellImage(join(folder, 'image'), { layers: [own] });
  execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, join(folder, '..')]);
  const setUp = 'mount --bind ids /etc/subuid; mount --bind ids /etc/subgid; exec "$@"';
  const wrapper = ['--mount', 'sh', '-ec', setUp, 'sh', ...AS_NOBODY, process.execPath, bin];
  const windlass = (args: string[], variables = {}) =>
    new Promise<{ logs: string[]; output: string; code: unknown }>((resolve) =>
      execFile(
        requireTool('unshare'),
        [...wrapper, ...args],
        { cwd: folder, env: { ...env, HOME: home, ...variables } },
        (error, stdout, stderr) =>
          resolve({
            logs: [...stdout.matchAll(/^\[.*?\] (.*)/gm)].map(([, line]) => line),
            output: stdout + stderr,
            code: error?.code ?? 0,
          }),
      ),
    );
  const run = (args: string[] = [], variables = {}) =>
    windlass(['run', 'run.yaml', '--runtime', 'sandbox', '--image', `*=${image}`, ...args], variables);
  /** The files under a folder that the user doesn't own. */
  const foreignIn = (path: string) => execFileSync('find', [path, '!', '-uid', String(NOBODY)], { encoding: 'utf8' });
  return { folder, home, cache: env.WINDLASS_CACHE, run, windlass, foreignIn };
}

const step = (name: string, source: string, runAsUser?: number, rest = {}) => ({
  name,
  script: { image: 'any', command: ['sh', '-e'], source, securityContext: { runAsUser }, ...rest },
});
const expectSuccess = ({ code, output, logs }, expected: string[]) =>
  expect({ code, logs }, output).toEqual({ code: 0, logs: expected });

test('files have their owners, and root may give them away and become others, as apt-get does', async () => {
  const source = `stat -c '%u %a' /set-uid /home/app/note /beyond /bin/sh
    touch /f; chown 123:65534 /f; stat -c %u:%g /f
    setpriv --reuid 42 --regid 65534 --groups 65534,4 id -G`;
  const { run } = asUser(workflow([step('main', source)]));
  expectSuccess(await run(), ['42 4755', '1000 600', '0 644', '0 755', '123:65534', '65534 4']);
  expect((await run([], { WINDLASS_SINGLE_ID: '1' })).output).toMatch(/chown: .*Invalid argument/);
});

test('what a step keeps to its own id is still read, and then deleted', async () => {
  const source = `umask 077; cat ../note; echo; id -G; touch /etc/a 2>/dev/null || echo refused
    printf one >made; mkdir -p /tmp/d/e; printf two >/tmp/d/e/f; mkdir /tmp/l; ln -s /tmp/d/e/f /tmp/l/link`;
  const parameters = [
    ['made', '/home/app/work/made'],
    ['linked', '/tmp/l/link'],
    ['kept', '/home/app/note'],
  ];
  const outputs = {
    parameters: parameters.map(([name, path]) => ({ name, valueFrom: { path } })),
    artifacts: [
      { name: 'd', path: '/tmp/d' },
      { name: 'home', path: '/home/app' },
    ],
  };
  const texts = parameters.map(([name]) => `{{steps.make.outputs.parameters.${name}}}`).join(' ');
  const artifacts = ['d', 'home'].map((name) => ({ name, from: `{{steps.make.outputs.artifacts.${name}}}` }));
  const use = { name: 'use', template: 'use', arguments: { parameters: [{ name: 'all', value: texts }], artifacts } };
  const inputs = {
    parameters: [{ name: 'all' }],
    artifacts: artifacts.map(({ name }) => ({ name, path: `/in/${name}` })),
  };
  const { run, home, foreignIn } = asUser(
    workflow([
      { name: 'main', steps: [[{ name: 'make', template: 'make' }], [use]] },
      { ...step('make', source, 1000, { workingDir: '/home/app/work' }), outputs },
      { ...step('use', 'echo {{inputs.parameters.all}} $(cat /in/d/e/f /in/home/work/made)'), inputs },
    ]),
  );
  expectSuccess(await run(), ['mine', '2000 3000', 'refused', 'one two mine twoone']);
  expect(foreignIn(home)).toBe('');
});

test("owners last from task to task, results and logins work, and the user's folder is given back", async () => {
  const workspaces = [{ name: 'w' }];
  const asApp = { securityContext: { runAsUser: 1000 } };
  const resource = pipelineRun({
    a: { workspaces, steps: { s: 'cd /workspace/w; mkdir -m 700 sub; chown 1000 sub' } },
    b: {
      workspaces: [{ name: 'w', subPath: 'sub' }],
      runAfter: ['a'],
      step: { ...asApp, workingDir: '/workspace/w/deep' },
      steps: {
        s: 'stat -c "%u %a" /workspace/w ~/.git-credentials; cat /tekton/creds/.git-credentials >/dev/null; umask 077; echo b >../f; printf r >$(results.r.path)',
      },
    },
    c: {
      workspaces,
      step: asApp,
      params: [{ name: 'r', value: '$(tasks.b.results.r)' }],
      steps: { s: 'echo $(params.r); id -u; touch ~/x /workspace/w/c' },
    },
  });
  const { pipelineSpec } = resource.spec;
  Object.assign(pipelineSpec, { workspaces });
  for (const { taskSpec } of pipelineSpec.tasks) Object.assign(taskSpec, { workspaces, results: [{ name: 'r' }] });
  const login = secret('git', { username: 'u', password: 'p' });
  const { run, folder, home, foreignIn } = asUser(
    resource,
    {
      ...login,
      type: 'kubernetes.io/basic-auth',
      metadata: { name: 'git', annotations: { 'tekton.dev/git-0': 'https://git.test' } },
    },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' }, secrets: [{ name: 'git' }] },
  );
  expectSuccess(await run(['-w', 'w=out']), ['1000 700', '1000 600', 'r', '1000']);
  expect(fs.readFileSync(join(folder, 'out/sub/f'), 'utf8')).toBe('b\n');
  expect(foreignIn(join(folder, 'out')) + foreignIn(home)).toBe('');
});

test("a failed run's volumes and the image can be deleted by a later process", async () => {
  const mounts = { volumeMounts: [{ name: 'v', mountPath: '/v' }] };
  const volumeClaimTemplates = [{ metadata: { name: 'v' }, spec: {} }];
  const { run, windlass, home, cache, foreignIn } = asUser(
    workflow([step('main', 'umask 077; mkdir -p /v/a/b; exit 1', 1000, mounts)], { volumeClaimTemplates }),
  );
  expect((await run()).code).toBe(1);
  expect([foreignIn(home), foreignIn(cache)]).not.toContain('');
  expect(await windlass(['prune', '--older-than', '0'])).toMatchObject({ code: 0 });
  expect(foreignIn(home) + foreignIn(cache)).toBe('');
});

test('an artifact is loaded into a folder that an earlier step keeps to its own id', async () => {
  const mounts = { volumeMounts: [{ name: 'v', mountPath: '/v' }] };
  const volumeClaimTemplates = [{ metadata: { name: 'v' }, spec: {} }];
  const artifacts = [
    { name: 'new', path: '/v/own/new', raw: { data: 'one ' }, optional: true },
    { name: 'old', path: '/v/own/old', raw: { data: 'two' } },
  ];
  const steps = ['make', 'use'].map((name) => [{ name, template: name }]);
  const templates = [
    { name: 'main', steps },
    step('make', 'umask 077; mkdir /v/own; echo stale >/v/own/old', 1000, mounts),
    { ...step('use', 'cd /v/own; cat new old; echo; stat -c "%u %a" .', 1000, mounts), inputs: { artifacts } },
  ];
  expectSuccess(await asUser(workflow(templates, { volumeClaimTemplates })).run(), ['one two', '1000 700']);
});
