// The sandbox on other kinds of machine, each imitated inside namespaces of the test's own.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { AS_NOBODY, expectToPassUnder, isRoot, sandboxFixture } from '../../../test/support/sandbox.ts';

const { problem, newFolder, spawnEngine } = await sandboxFixture();
beforeEach(({ skip }) => skip(problem !== undefined, problem));

/** As an ordinary user's sandbox sees it: one id, and mounts that are locked. */
function after(setUp: string, folder = '') {
  return ['unshare', '--user', '--map-root-user', '--mount', 'sh', '-ec', `${setUp}; shift; exec "$@"`, 'sh', folder];
}
const problemIn = (scratchFolder: string, wrapper?: string[]) =>
  spawnEngine(`console.log(await sandboxProblem(${JSON.stringify({ scratchFolder })}))`, wrapper).finished;

test('everything also works for an ordinary user', async ({ skip }) => {
  skip(!isRoot, 'the other tests already run as one');
  const canRun = spawnSync(AS_NOBODY[0], [
    ...AS_NOBODY.slice(1),
    'unshare',
    '-Ur',
    process.execPath,
    '-c',
    `${process.cwd()}/bin/windlass.js`,
  ]);
  skip(canRun.status !== 0, 'an ordinary user has no user namespaces here, or cannot read Node and the checkout');
  await expectToPassUnder(AS_NOBODY, ['src/images', 'sandbox/files.test', 'sandbox/processes.test']);
});

test('`host` works where /etc/hosts is a mount, and a volume may be on a restricted file system', async () => {
  const [volume, folder] = [newFolder(), newFolder()];
  const { finished } = spawnEngine(
    `const runtime = createSandbox({ ...folders, hasDaemons: false, warn() {} });
    const image = await runtime.prepareImage('host', never);
    const pod = await runtime.createPod({ hostname: 'a', folder: ${JSON.stringify(folder)}, hostAliases: [] }, never);
    const argv = ['sh', '-c', 'touch /etc/new && head -c 4 /etc/passwd; touch /v/a'];
    const mounts = [{ source: ${JSON.stringify(volume)}, target: '/v', readOnly: true }];
    const print = (_, chunk) => void process.stdout.write(chunk);
    await (await pod.start({ name: 'a', image, argv, env: new Map(), mounts }, print, never)).exited;
    await runtime.close();`,
    after('mount --bind /etc/hosts /etc/hosts; mount -t tmpfs -o nosuid,nodev,noexec,noatime none "$1"', volume),
  );
  expect(await finished).toContain('root');
  expect(await finished).toContain('Read-only');
});

test('a scratch folder on overlayfs is named', async () => {
  const folder = newFolder();
  const setUp = 'cd "$1"; mkdir a b c d; mount -t overlay -o lowerdir=a,upperdir=b,workdir=c,userxattr overlay d';
  expect(await problemIn(`${folder}/d`, after(setUp, folder))).toMatch(/is on overlayfs.*WINDLASS_HOME/);
});

test('a ban on user namespaces is named, and only success is remembered', async () => {
  const folder = newFolder();
  const banned = after('echo 0 >/proc/sys/user/max_user_namespaces');
  expect(await problemIn(folder, banned)).toMatch(/user namespaces are not allowed.*sysctl/);
  expect(readdirSync(folder)).toEqual([]);
  expect(await problemIn(folder, after(':'))).toBe('undefined\n');
  expect(await problemIn(folder, banned)).toBe('undefined\n');
});
