import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { at, configOf, PATIENTLY, podOf, shell, testDriver, testFolder } from '../../../test/support/pods.ts';
import { HomeLoans, takeBackHomeLoans } from './home-loans.ts';
import { loginFiles } from './logins.ts';
import type { Login } from '../plan.ts';

const config = configOf({
  'Secret/wide': { username: 'corp\\ada "x" #1', password: 'p@ss/w:rd' },
  'Secret/narrow': { username: 'bot', password: 'token' },
  'Secret/key': { 'ssh-privatekey': 'KEY\n', known_hosts: 'git.test abc' },
  'Secret/docker': {
    '.dockerconfigjson': '{"auths": {"a": {"auth": "new"}}}',
    '.dockercfg': '{"a": {"auth": "old"}, "b": {"auth": "old"}}',
  },
  'Secret/broken': { '.dockercfg': 'hush' },
});
const credentials = (...logins: Login[]) => ({ logins, at: { volume: 'work', path: 'creds' } });
const key: Login = { kind: 'git-ssh', secret: 'key', url: 'git.test:2222/team/app' };
const lacks = (tool: string) => spawnSync(tool, ['-V']).error !== undefined;

test('git picks the login for a repository, or else for its host', async ({ skip }) => {
  skip(lacks('git'), 'git is not installed');
  const { run } = await testDriver('host', { config });
  const ask = (path: string) =>
    `echo url=https://git.test/${path} | git credential fill | grep -E '^(username|password)'`;
  const logins = credentials(
    { kind: 'git-basic', secret: 'narrow', url: 'https://git.test/team/app' },
    { kind: 'git-basic', secret: 'wide', url: 'https://git.test' },
    key,
  );
  const script = `${ask('team/app')}; ${ask('other')}; git ls-remote --get-url git@git.test:team/app.git`;
  const pod = await run(
    podOf([shell('a', script, { credentials: logins, env: [{ name: 'GIT_CONFIG_NOSYSTEM', value: '1' }] })]),
  );
  expect(pod.logs.a).toBe(
    'username=bot\npassword=token\nusername=corp\\ada "x" #1\npassword=p@ss/w:rd\ngit@git.test--team--app:team/app.git\n',
  );
});

test("ssh finds a repository's host, port and key", async ({ skip }) => {
  skip(lacks('ssh'), 'ssh is not installed');
  const { run } = await testDriver('host', { config });
  const pod = await run(
    podOf([shell('a', 'ssh -G -F creds/.ssh/config git.test--team--app', { credentials: credentials(key) })]),
  );
  expect(pod.logs.a.split('\n')).toEqual(
    expect.arrayContaining(['hostname git.test', 'port 2222', 'identityfile ~/.ssh/id_key']),
  );
});

test('registry logins merge by kind, in whichever order they are listed', () => {
  const logins: Login[] = [
    { kind: 'docker-basic', secret: 'narrow', url: 'c' },
    { kind: 'docker-config', secret: 'docker' },
    { kind: 'docker-cfg', secret: 'docker' },
  ];
  const [file, ...others] = loginFiles(logins, config);
  expect([file.path, others]).toEqual(['.docker/config.json', []]);
  expect(JSON.parse(file.content).auths).toMatchObject({
    a: { auth: 'new' },
    b: { auth: 'old' },
    c: { auth: btoa('bot:token') },
  });
});

test.each<[Login, RegExp]>([
  [{ kind: 'docker-cfg', secret: 'broken' }, /^key ".dockercfg" of Secret "broken" is not a JSON object$/],
  [{ kind: 'git-basic', secret: 'key', url: 'https://git.test' }, /has no key "username"/],
  [{ ...key, url: 'git.test\nPort 1' }, /not a host or URL/],
])('%j is refused', (login, message) => {
  expect(() => loginFiles([login], config)).toThrow(message);
});

test("a home in the user's folder keeps its own files, and is left as it was", async () => {
  const { run } = await testDriver('host', { config });
  const path = testFolder();
  writeFileSync(`${path}/.gitconfig`, 'mine\n');
  const more = {
    credentials: credentials(key),
    env: [{ name: 'HOME', value: at('/home') }],
    mounts: [{ volume: 'home', path: '/home' }],
  };
  const pod = await run(
    podOf([shell('a', 'cat ~/.gitconfig ~/.ssh/id_key', more)], { volumes: [{ name: 'home', kind: 'host', path }] }),
  );
  expect(pod.logs.a).toBe('mine\nKEY\n');
  expect([readdirSync(path), readFileSync(`${path}/.gitconfig`, 'utf8')]).toEqual([['.gitconfig'], 'mine\n']);
});

test('the host runtime writes nothing to a home outside the pod', async () => {
  const { run, warnings } = await testDriver('host', { config });
  const env = [{ name: 'HOME', value: testFolder() }];
  const pod = await run(podOf([shell('a', 'ls -A ~; echo end', { credentials: credentials(key), env })]));
  expect([pod.logs.a, warnings]).toEqual(['end\n', [expect.stringContaining('no credentials')]]);
});

test('pods that share a home keep their credentials until the last has ended', async () => {
  const { start } = await testDriver('host', { config });
  const path = testFolder();
  const sharing = (script: string) => {
    const more = { credentials: credentials(key), env: [{ name: 'HOME', value: at('/home') }] };
    const step = shell('a', script, { ...more, mounts: [{ volume: 'home', path: '/home' }] });
    return start(podOf([step], { volumes: [{ name: 'home', kind: 'host', path }] }));
  };
  const first = sharing('echo up; until [ -e ~/second ]; do sleep 0.01; done');
  await expect.poll(() => first.logs.a, PATIENTLY).toBe('up\n');
  const second = sharing(': >~/second; until [ -e ~/go ]; do sleep 0.01; done; cat ~/.ssh/id_key');
  await first.result;
  writeFileSync(`${path}/go`, '');
  await second.result;
  expect([second.logs.a, readdirSync(path).sort()]).toEqual(['KEY\n', ['go', 'second']]);
});

test('what a killed engine had lent is taken back, and nothing else', async () => {
  const [scratch, home, formerHome] = [testFolder(), testFolder(), testFolder()];
  writeFileSync(`${home}/.gitconfig`, 'mine\n');
  const loans = new HomeLoans(scratch);
  loans.lend(formerHome, loginFiles([key], config))();
  writeFileSync(`${formerHome}/.gitconfig`, 'mine since\n');
  loans.lend(home, loginFiles([key], config));
  expect(readdirSync(home)).toContain('.ssh');
  await takeBackHomeLoans(scratch);
  expect([readdirSync(home), readdirSync(formerHome)]).toEqual([['.gitconfig'], ['.gitconfig']]);
});
