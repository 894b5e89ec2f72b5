import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { configOf, testFolder } from '../../../test/support/pods.ts';
import { serve } from '../../../test/support/servers.ts';
import type { GitLocation } from '../../pod/index.ts';
import { createArtifactStore } from '../index.ts';

beforeEach(({ skip }) => skip(spawnSync('git', ['--version']).status !== 0, 'git is not installed'));

/** Nothing listens here: only the store's `connect` leads to the servers, as with a daemon pod. */
const DAEMON = '127.0.0.1:1';
const secret = (key: string) => ({ from: { kind: 'Secret', name: 'login' }, key }) as const;

const REPOSITORIES = `
  entry() { echo $1 > entry; git add .; git -c user.name=t -c user.email=t@example.com commit -qm $1; }
  git init -q empty
  git init -q -b trunk lib; cd lib; entry inner; cd ..
  git init -q -b trunk app; cd app
  entry one; git tag v1
  git checkout -qb side; entry aside
  git checkout -q --detach; entry proposed; git update-ref refs/pull/1/head HEAD
  git checkout -qb nested trunk; git -c protocol.file.allow=always submodule -q add ../lib; entry outer
  git checkout -q trunk 2> /dev/null; rm -rf lib; entry two
  git update-server-info`;

async function setUp(protocol: 'git' | 'http' = 'git') {
  const folder = testFolder();
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
  const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: folder, env }).toString().trim();
  sh(REPOSITORIES);
  const port = await (protocol === 'git' ? serveGit(folder, env) : serveFiles(folder));
  const store = createArtifactStore({
    repositoryFolder: `${folder}/repository`,
    config: configOf({ 'Secret/login': { user: 'ada', password: 'hush' } }),
    connect: async () => connect(port, '127.0.0.1'),
  });
  const clone = (more: Partial<GitLocation> = {}) =>
    store.load(
      { name: 'a', from: { kind: 'git', repo: `git://${DAEMON}/app`, ...more } },
      `${folder}/clone`,
      new AbortController().signal,
    );
  return { folder, sh, clone };
}

async function serveGit(folder: string, env: NodeJS.ProcessEnv): Promise<number> {
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ['daemon', '--inetd', '--export-all', '--log-destination=none', `--base-path=${folder}`];
    const daemon = spawn('git', args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    socket.on('error', () => undefined).pipe(daemon.stdin.on('error', () => undefined));
    daemon.stdout.pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

function serveFiles(folder: string): Promise<number> {
  return serve((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('ada:hush')}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    return createReadStream(folder + request.url!.split('?')[0])
      .on('error', () => response.writeHead(404).end())
      .pipe(response);
  });
}

test.each<[Partial<GitLocation>, string, string]>([
  [{}, 'cat entry; git remote get-url origin', `two\ngit://${DAEMON}/app`],
  [{ revision: 'v1' }, 'cat entry', 'one'],
  [{ revision: 'side' }, 'cat entry', 'aside'],
  [{ revision: 'trunk~1' }, 'cat entry', 'one'],
  [{ depth: 1 }, 'git rev-list --count HEAD', '1'],
  [{ singleBranch: true, branch: 'side' }, 'cat entry; git branch -r', 'aside\n  origin/side'],
  [{ fetch: ['refs/pull/*:refs/pull/*'], revision: 'refs/pull/1/head' }, 'cat entry', 'proposed'],
  [{ revision: 'nested' }, 'cat lib/entry', 'inner'],
  [{ revision: 'nested', disableSubmodules: true }, 'ls lib', ''],
  [{ repo: `git://${DAEMON}/empty`, revision: 'main' }, 'ls -A', '.git'],
])('clones with %j', async (more, look, seen) => {
  const { sh, clone } = await setUp();
  await clone(more);
  expect(sh(`cd clone; ${look}`)).toBe(seen);
});

test.each<[Partial<GitLocation>, string]>([
  [{ revision: '--all' }, 'no revision "--all"'],
  [{ branch: '--help', singleBranch: true }, 'branch --help not found'],
  [{ fetch: ['--all'] }, "couldn't find remote ref --all"],
  [{ repo: '--upload-pack=true' }, 'a git repo must be'],
  [{ repo: 'ssh://-oProxyCommand=true/app' }, 'a git repo must be'],
  [{ repo: 'ext::true' }, 'a git repo must be'],
  [{ singleBranch: true }, 'singleBranch needs a branch'],
  [{ repo: `git://${DAEMON}/none` }, 'git failed: '],
  [{ repo: 'app' }, 'a git repo must be'],
  [{ repo: 'file:///app' }, 'a git repo must be'],
])('refuses %j', async (more, message) => {
  await expect((await setUp()).clone(more)).rejects.toThrow(message);
});

test("logs in with the workflow's Secret, which the clone doesn't keep, and never with the user's", async () => {
  const { folder, clone } = await setUp('http');
  const repo = `http://${DAEMON}/app/.git`;
  writeFileSync(`${folder}/.gitconfig`, '[credential]\nhelper = "!printf \'username=ada\\\\npassword=hush\\\\n\' #"\n');
  vi.stubEnv('HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(clone({ repo })).rejects.toThrow('could not read Username');

  await clone({ repo, username: secret('user'), password: secret('password') });
  expect(readFileSync(`${folder}/clone/entry`, 'utf8')).toBe('two\n');
  expect(readFileSync(`${folder}/clone/.git/config`, 'utf8')).not.toMatch(/hush|Basic/);
});

test('a login does not follow a redirect to another server', async () => {
  const logins: unknown[] = [];
  const other = await serve((request, response) => {
    logins.push(request.headers.authorization);
    if (request.url!.includes('info/refs')) return response.end(`${'1'.repeat(40)}\trefs/heads/trunk\n`);
    return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
  });
  const first = await serve((request, response) =>
    response.writeHead(302, { location: `http://127.0.0.1:${other}${request.url}` }).end(),
  );
  const { clone } = await setUp();
  const login = { username: secret('user'), password: secret('password') };
  await expect(clone({ repo: `http://localhost:${first}/app`, ...login })).rejects.toThrow('git failed');
  expect(logins.length).toBeGreaterThan(1);
  expect(logins.filter(Boolean)).toEqual([]);
});
