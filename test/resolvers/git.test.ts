import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/windlass.ts';
import { prepare } from './prepare.ts';
import { basic, core, gitServer, pipelineRun, secret, task, taskRun, via, webServer, yaml } from './support.ts';

const runOf = (params) => taskRun(via('git', { pathInRepo: 'task.yaml', ...params }));

describe('cloning', () => {
  test('reads a branch, a tag, a ref or a commit, and main by default', async () => {
    const { url, git, commit } = await gitServer();
    const first = commit({ 'task.yaml': task('first') });
    git('tag', '-am', 'Release', 'v1');
    git('branch', 'old/line');
    const second = commit({ 'task.yaml': task('second') });
    for (const revision of ['v1', 'old/line', 'refs/tags/v1', first]) {
      const { text, origin, errors } = await prepare(runOf({ url, revision, pathInRepo: '/./task.yaml' }));
      expect([errors, text]).toEqual(['', yaml(task('first'))]);
      expect(origin).toEqual({ uri: `git+${url}`, digest: { sha1: first }, entryPoint: 'task.yaml' });
    }
    expect((await prepare(runOf({ url }))).origin?.digest).toEqual({ sha1: second });
  });

  test('fetches a revision once for all its files', async () => {
    const server = await gitServer();
    const names = Array.from({ length: 12 }, (_, index) => `t${index}`);
    server.commit(Object.fromEntries(names.map((name) => [name, task(name)])));
    const tasks = names.map((name) => ({ name, taskRef: via('git', { url: server.url, pathInRepo: name }) }));
    const { text, errors } = await prepare(pipelineRun(tasks));
    expect([errors, text.match(/echo/g)?.length, server.fetches]).toEqual(['', 12, 1]);
  });

  test('follows links inside the repository only, and says what is not there', async () => {
    const { url, commit } = await gitServer();
    const outside = `${scratchFolder()}/task.yaml`;
    commit({
      'v1/task.yaml': task('linked'),
      latest: { linkTo: 'v1' },
      out: { linkTo: outside },
      big: '#'.repeat(2 ** 20 + 9),
    });
    expect((await prepare(runOf({ url, pathInRepo: 'latest/task.yaml' }))).text).toContain('linked');
    for (const [params, fault] of [
      [{ pathInRepo: 'out' }, 'is a link that leads out of the repository'],
      [{ pathInRepo: 'v1' }, '"v1" is not a file'],
      [{ pathInRepo: 'nothing' }, '"nothing" is not a file'],
      [{ pathInRepo: 'big' }, 'larger than the limit of 1 MiB'],
      [{ revision: 'nope' }, 'has no revision "nope"'],
      [{ revision: 'abc1234' }, 'must be given in full'],
      [{ revision: 'a'.repeat(40) }, 'has no revision'],
    ] as const) {
      expect((await prepare(runOf({ url, ...params }))).errors).toContain(fault);
    }
  });

  test('logs in with a token from a Secret, or with the login in the URL', async () => {
    const { url, commit } = await gitServer(basic('git:t0k $en%s'));
    commit({ 'task.yaml': task('private') });
    const withKey = (key) => [
      runOf({ url, gitToken: 'login', gitTokenKey: key }),
      secret('login', { a: 't0k $en%s\n', b: 'wrong' }),
    ];
    expect((await prepare(withKey('a'))).text).toContain('private');
    expect((await prepare(withKey('b'))).errors).toContain('check the token');
    expect((await prepare(withKey('c'))).errors).toContain('has no key "c"');
    expect((await prepare(runOf({ url }))).errors).toContain('name a Secret in the param "gitToken"');
    const inUrl = await prepare(runOf({ url: url.replace('//', `//git:${encodeURIComponent('t0k $en%s')}@`) }));
    expect(inUrl.origin?.uri).toBe(`git+${url}`);
  });

  test('needs no server for a cached commit, and falls back on a cached branch', async () => {
    const server = await gitServer();
    const { url } = server;
    const revision = server.commit({ 'task.yaml': task('kept') });
    const settings = { cacheFolder: scratchFolder() };
    for (const params of [{ url }, { url, revision }]) await prepare(runOf(params), settings);
    server.down = true;
    expect(await prepare(runOf({ url, revision }), settings)).toMatchObject({ errors: '', warnings: '' });
    const { text, warnings } = await prepare(runOf({ url }), settings);
    expect(text).toContain('kept');
    expect(warnings).toContain('may be out of date');
  });

  test('takes defaults from the ConfigMap, by configKey too', async () => {
    const { url, git, commit } = await gitServer();
    commit({ 'task.yaml': task('stable') });
    git('branch', 'stable');
    commit({ 'task.yaml': task('newest') });
    const data = { 'default-url': url, 'team.default-url': url, 'team.default-revision': 'stable' };
    const config = core('ConfigMap', 'git-resolver-config', { data });
    const offline = await prepare([runOf({}), config], { offline: true });
    expect(offline.errors).toContain(`git:${url}//task.yaml@main`);
    expect((await prepare([runOf({}), config])).text).toContain('newest');
    expect((await prepare([runOf({ url, configKey: 'team' }), config])).text).toContain('stable');
  });

  test.for([
    [{ url: 'ext::true' }, '"url" must be'],
    [{ url: 'file:///nowhere' }, '"url" must be'],
    [{ url: '/nowhere' }, '"url" must be'],
    [{ url: '--upload-pack=true' }, '"url" must be'],
    [{ url: '-x@127.0.0.1:a' }, '"url" must be'],
    [{ revision: '--upload-pack=true' }, '"revision" must be'],
    [{ revision: 'main:other' }, '"revision" must be'],
    [{ pathInRepo: 'a/../../b' }, `"pathInRepo" can't hold`],
    [{ pathInRepo: 'a\nb' }, `"pathInRepo" can't hold`],
    [{ pathInRepo: '' }, 'needs the param "pathInRepo"'],
    [{ repo: 'tasks' }, `"repo" can't be used with "url"`],
    [{ url: '', repo: 'tasks' }, 'needs the param "org"'],
    [{ url: '', repo: 'tasks', org: 'o', scmType: 'gitea' }, 'needs the param "serverURL"'],
    [{ url: '', repo: 'tasks', org: 'o', scmType: 'githab' }, 'did you mean'],
    [{ configKey: 'other' }, 'no settings'],
    [{ cache: 'sometimes' }, `"cache" can't be`],
  ] as const)('refuses %j', async ([params, fault]) => {
    const { errors } = await prepare(runOf({ url: 'http://127.0.0.1/x.git', ...params }), { offline: true });
    expect(errors).toContain(fault);
  });
});

describe("a host's API", () => {
  const sha = 'ab'.repeat(20);
  const clone = 'http://127.0.0.1/team/tasks.git';
  const raw = yaml(task('by api'));
  const encoded = { content: Buffer.from(raw).toString('base64') };
  const links = {
    links: {
      clone: [
        { name: 'ssh', href: 'ssh://127.0.0.1/x' },
        { name: 'https', href: clone },
      ],
    },
  };
  const api = (base: string, paths) =>
    Object.fromEntries(Object.entries(paths).map(([path, body]) => [base + path, body]));
  const hosts = {
    github: api('/api/v3/repos/team/tasks', {
      '': { clone_url: clone },
      '/commits/a/b': { sha },
      [`/contents/ci/my%20task.yaml?ref=${sha}`]: encoded,
    }),
    gitlab: api('/api/v4/projects/team%2Ftasks', {
      '': { http_url_to_repo: clone },
      '/repository/commits/a%2Fb': { id: sha },
      [`/repository/files/ci%2Fmy%20task.yaml?ref=${sha}`]: encoded,
    }),
    gitea: api('/api/v1/repos/team/tasks', {
      '': { clone_url: clone },
      '/git/commits/a%2Fb': { sha },
      [`/contents/ci/my%20task.yaml?ref=${sha}`]: encoded,
    }),
    bitbucketcloud: api('/2.0/repositories/team/tasks', {
      '': links,
      '/commit/a%2Fb': { hash: sha },
      [`/src/${sha}/ci/my%20task.yaml`]: raw,
    }),
    bitbucketserver: api('/rest/api/1.0/projects/team/repos/tasks', {
      '': links,
      '/commits/a%2Fb': { id: sha },
      [`/raw/ci/my%20task.yaml?at=${sha}`]: raw,
    }),
  };
  const file = { org: 'team', repo: 'tasks', revision: 'a/b', pathInRepo: 'ci/my task.yaml' };
  const login = secret('login', { token: 'abcdef' });

  test.for(Object.entries(hosts))('of %s', async ([scmType, files]) => {
    const { url } = await webServer(files, `${scmType === 'gitea' ? 'token' : 'Bearer'} abcdef`);
    const { text, origin, errors } = await prepare([
      runOf({ ...file, scmType, serverURL: url, token: 'login' }),
      login,
    ]);
    expect([errors, text]).toEqual(['', raw]);
    expect(origin).toEqual({ uri: `git+${clone}`, digest: { sha1: sha }, entryPoint: file.pathInRepo });
  });

  test("sends the ConfigMap's token to the ConfigMap's server only", async () => {
    const [own, other] = [await webServer(hosts.github, 'Bearer abcdef'), await webServer(hosts.github)];
    const data = { 'server-url': own.url, 'api-token-secret-name': 'login', 'api-token-secret-key': 'token' };
    const config = core('ConfigMap', 'git-resolver-config', { data });
    expect((await prepare([runOf({ ...file, serverURL: own.url }), config, login])).text).toBe(raw);
    expect((await prepare([runOf({ ...file, serverURL: other.url }), config, login])).errors).toContain('only for');
    expect(other.asked).toEqual([]);
  });
});
