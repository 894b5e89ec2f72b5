import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeShellImage } from '../../../test/support/oci-image.ts';
import { never, sandboxFixture } from '../../../test/support/sandbox.ts';
import { PlanError } from '../../pod/index.ts';

const { problem, open, newFolder } = await sandboxFixture();
beforeEach(({ skip }) => skip(problem !== undefined, problem));

const layer = [
  { path: 'data/old', content: 'old' },
  { path: 'data/deep/older', content: 'older' },
  { path: 'data/link', link: 'old' },
  { path: 'var/run', link: '/run' },
  { path: 'etc/resolv.conf', link: '/run/nowhere' },
];
const image = problem ? '' : writeShellImage(newFolder(), { layers: [layer] });

function volume(files: Record<string, string> = {}) {
  const folder = newFolder();
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(folder, name), content);
  return folder;
}
const mount = (source: string, target: string, readOnly = false) => ({ source, target, readOnly });

describe('a container', () => {
  test("changes only its own copy of the image, and can't reach the machine's root", async () => {
    const { run } = open(image);
    expect(await run('echo new >/data/old; rm -r /data/deep; touch /added')).toMatchObject({ code: 0 });
    const { stdout } = await run('cat /data/old /data/deep/older; echo; ls /../..');
    expect(stdout).toMatch(/^oldolder\nbin\ndata\ndev\netc\n/);
    expect(stdout).not.toContain('added');
    expect((await run('grep -c " / / " /proc/self/mountinfo')).stdout).toBe('1\n');
  });

  test('has devices, shared memory for the pod, and its names', async () => {
    const { run, pod } = open(image);
    const into = await pod({ hostname: 'my-pod', hostAliases: [{ ip: '192.0.2.7', hostnames: ['a.test', 'b'] }] });
    const script = 'head -c 1 /dev/urandom /dev/zero >/dev/null; : </dev/ptmx; ls /sys/kernel >/dev/shm/note';
    expect(await run(script, {}, into)).toMatchObject({ code: 0, stderr: '' });
    const names = 'test -s /dev/shm/note -a -f /etc/resolv.conf; uname -n; cat /etc/hostname /etc/hosts';
    const { stdout } = await run(names, {}, into);
    expect(stdout).toMatch(/^my-pod\nmy-pod\n127.0.0.1\tlocalhost\n.*\n127.0.0.1\tmy-pod\n192.0.2.7\ta.test\tb\n/);
    await expect(pod({ hostAliases: [{ ip: '::1', hostnames: ['a\n1.1.1.1 b'] }] })).rejects.toThrow('not a host name');
  });

  test('with a read-only root can still write its volumes', async () => {
    const settings = { readOnlyRoot: true, mounts: [mount(volume(), '/v')], workingDir: '/new' };
    const result = await open(image).run('touch /v/a; ! touch /tmp/a && pwd', settings);
    expect(result).toMatchObject({ stdout: '/new\n', stderr: expect.stringContaining('Read-only') });
  });

  test.each(['/home/app', '/v'])('has its private files in %s until it exits', async (home) => {
    const source = volume();
    const homeFiles = [{ path: '.ssh/key', content: 'secret' }];
    const settings = { user: 'app', homeFiles, mounts: [mount(source, '/v')], env: { HOME: home } };
    fs.chmodSync(source, 0o777);
    const { stdout, container } = await open(image).run('stat -c "%u %a" ~/.ssh/key; cat ~/.ssh/key', settings);
    expect(stdout).toBe('1000 600\nsecret');
    expect(await container.locate(`${home}/.ssh/key`)).toBeUndefined();
  });

  test('starts in a pod folder that a killed engine left', async () => {
    const { run, pod } = open(image);
    const folder = newFolder();
    await run('touch /left', {}, await pod({ folder }));
    expect(await run('test ! -e /left', {}, await pod({ folder }))).toMatchObject({ code: 0 });
  });
});

describe('mounts', () => {
  test.each(['/v', '/a b/c,d:e\t\\040#\n"é', '/var/run/secrets', '/tmp/v', '/data', '/dev/shm', '/dev/v', '../v'])(
    'a folder at %j',
    async (target) => {
      const source = volume({ in: 'hello' });
      const settings = { mounts: [mount(source, target)], env: { V: target } };
      const result = await open(image).run('cp "$V/in" "$V/out"; stat -c %a /tmp', settings);
      expect(result).toMatchObject({ code: 0, stdout: '1777\n' });
      expect(fs.readFileSync(join(source, 'out'), 'utf8')).toBe('hello');
    },
  );

  test('files, nesting and read-only', async () => {
    const [outer, inner] = [volume({ a: 'a' }), volume({ b: 'b' })];
    const mounts = [
      mount(outer, '/v', true),
      mount(inner, '/v/inner'),
      mount(join(outer, 'a'), '/etc/hosts', true),
      mount(join(inner, 'b'), '/new/file'),
    ];
    const script = '! touch /v/x || exit; ! touch /etc/hosts || exit; printf c >>/new/file; cat /etc/hosts /v/inner/b';
    expect(await open(image).run(script, { mounts })).toMatchObject({ code: 0, stdout: 'abc' });
  });

  test('read-only, from a file system with restrictions of its own', async () => {
    const source = fs.mkdtempSync('/dev/shm/windlass-');
    onTestFinished(() => fs.rmSync(source, { recursive: true }));
    const { stderr } = await open(image).run('touch /v/x', { mounts: [mount(source, '/v', true)] });
    expect(stderr).toContain('Read-only');
  });

  test.each([
    ['/', 'belong to the container'],
    ['/proc/x', 'belong to the container'],
    ['/data/old', 'must be a folder'],
    ['/data/old/x', 'must be a folder'],
    [`/${'x'.repeat(300)}`, 'too long'],
  ])('a folder is refused at %s', async (target, message) => {
    const error = await open(image)
      .run('true', { mounts: [mount(volume(), target)] })
      .catch((error) => error);
    expect(error).toBeInstanceOf(PlanError);
    expect(error.message).toContain(message);
  });
});

describe('locate', () => {
  function contentOf(path: string | undefined): unknown {
    if (path === undefined) return undefined;
    if (fs.lstatSync(path).isSymbolicLink()) return 'link';
    if (fs.lstatSync(path).isFile()) return fs.readFileSync(path, 'utf8');
    return Object.fromEntries(fs.readdirSync(path).map((name) => [name, contentOf(join(path, name))]));
  }
  const onHost = join(volume({ secret: 'secret' }), 'secret');

  test.each([
    ['printf a >/tmp/out', '/tmp/out', 'a'],
    ['printf a >/v/out', '/v/../v/out', 'a'],
    ['true', '/tmp/out', undefined],
    ['true', '/data/link', 'old'],
    ['true', '/data/old/below', undefined],
    ['true', '/data/deep', { older: 'older' }],
    ['touch /data/new', '/data/old', 'old'],
    ['printf er >>/data/old', '/data/old', 'older'],
    ['chmod 600 /data/old', '/data/old', 'old'],
    ['rm /data/old', '/data/old', undefined],
    ['rm -r /data', '/data/deep/older', undefined],
    ['rm -r /data; mkdir /data', '/data/old', undefined],
    ['rm -r /data; mkdir /data; touch /data/new', '/data', { new: '' }],
    ['rm /data/old; touch /data/deep/new', '/data', { link: 'link', deep: { older: 'older', new: '' } }],
    ['mkdir -p /out/a; printf b >/out/a/b', '/out', { a: { b: 'b' } }],
    ['printf a >/tmp/a; ln -s /tmp/a /v/l; ln -s ../../v/l /tmp/l', '/tmp/l', 'a'],
    ['printf a >/mnt/v/a', '/mnt', { v: { a: 'a' } }],
    ['ln -s "$ON_HOST" /v/l', '/v/l', undefined],
    ['ln -s "../../../../../../../..$ON_HOST" /data/l; rm /data/link', '/data/l', undefined],
    ['ln -s l /tmp/l', '/tmp/l', undefined],
  ])('after `%s`, %s', async (script, path, expected) => {
    const mounts = [mount(volume(), '/v'), mount(volume(), '/mnt/v')];
    const { container, code } = await open(image).run(script, { mounts, env: { ON_HOST: onHost } });
    expect(code).toBe(0);
    expect(contentOf(await container.locate(path))).toEqual(expected);
  });
});

describe('images', () => {
  test("`host` takes writes without changing the machine, and hides the user's files", async () => {
    const name = `windlass-test-${process.pid}`;
    const paths = ['/usr/local/bin', '/etc', '/opt', '/tmp', '/var/lib', ''].map((folder) => `${folder}/${name}`);
    const hidden = [newFolder(), join(homedir(), '.profile')];
    const argv = ['sh', '-ec', `touch ${paths.join(' ')}; test ! -e "$0"; test ! -e "$1"`, ...hidden];
    const { container, code, stderr } = await open('host').run('', { argv });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(paths.filter((path) => fs.existsSync(path))).toEqual([]);
    for (const path of [...paths, '/bin/sh']) expect(await container.locate(path), path).toBeDefined();
  });

  test('`host` has the tools on PATH, with the files beside them', async () => {
    const tool = volume({ words: 'hello' });
    fs.mkdirSync(join(tool, 'bin'));
    fs.writeFileSync(join(tool, 'bin/greet'), '#!/bin/sh\ncd "${0%/*}/.."; cat words; rm words', { mode: 0o755 });
    const linked = fs.mkdtempSync('/tmp/windlass-path-');
    onTestFinished(() => fs.rmSync(linked, { recursive: true }));
    fs.cpSync(tool, join(linked, 'tool-1.0'), { recursive: true });
    fs.symlinkSync('tool-1.0', join(linked, 'current'));
    vi.stubEnv('PATH', `${linked}/current/bin:relative:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await open('host').run('greet')).toMatchObject({ code: 0, stdout: 'hello' });
    expect(fs.existsSync(join(linked, 'current/words'))).toBe(true);
  });

  test('one that cannot be pulled is refused, with the way out', async () => {
    const refused = open(image).runtime.prepareImage('127.0.0.1:1/tool:1', never, { policy: 'Never' });
    await expect(refused).rejects.toThrow(/tool:1.*Never.*--host-tools/);
  });
});
