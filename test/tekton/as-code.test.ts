import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { webAddressOf } from '../../src/engine/input/as-code/checkout.ts';
import { resource, task, webServer, yaml } from '../resolvers/support.ts';
import { checkOut } from '../support/checkout.ts';
import { project } from '../support/windlass.ts';

const PULL_REQUEST = { 'on-event': '[pull_request]', 'on-target-branch': '[main]' };
const saying = (script: string) => `pipelineSpec:
    tasks:
      - name: say
        taskSpec:
          steps:
            - image: busybox
              script: |
                ${script}`;

function runFile(name: string, annotations, spec: string) {
  const prefixed = Object.entries(annotations).map(([key, value]) => [`pipelinesascode.tekton.dev/${key}`, value]);
  const metadata = JSON.stringify({ name, annotations: Object.fromEntries(prefixed) }, null, 1).replaceAll('\n', ' ');
  return `apiVersion: tekton.dev/v1\nkind: PipelineRun\nmetadata: ${metadata}\nspec:\n  ${spec}\n`;
}

test.for([
  ['https://user:s3cret@127.0.0.1/acme/shop.git', 'https://127.0.0.1/acme/shop'],
  ['https://user:p@ss/word@127.0.0.1:8443/acme/shop/?token=x', 'https://127.0.0.1:8443/acme/shop'],
  ['git@127.0.0.1:acme/team/shop.git', 'https://127.0.0.1/acme/team/shop'],
  ['ssh://git@127.0.0.1:2222/acme/shop.git', 'https://127.0.0.1/acme/shop'],
  ['/srv/git/shop.git', '/srv/git/shop.git'],
])('the remote %s is %s', ([remote, address]) => expect(webAddressOf(remote!)).toBe(address));

test('placeholders come from the checkout or -p, and a login in the remote is kept nowhere', async () => {
  const names = 'revision repo_url repo_owner repo_name source_branch target_branch sender event_type'.split(' ');
  const script = `echo ${names.map((name) => `{{ ${name} }}`).join(' ')} {{team}} '{{ .Values.x }} {{ end }}'`;
  const user = project({ '.tekton/ci.yaml': runFile('ci', PULL_REQUEST, saying(script)) });
  const commit = checkOut(user.folder, 'https://bot:s3cret-token@127.0.0.1/Acme/Shop.git')('rev-parse', 'HEAD');
  const { logs, stdout, stderr } = await user.run('.tekton', '-p', 'team=web');
  expect(logs).toEqual([
    `${commit} https://127.0.0.1/Acme/Shop acme shop feature main tester pull_request web {{ .Values.x }} {{ end }}`,
  ]);
  const kept = readdirSync(user.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const all = [stdout, stderr, ...kept.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))];
  expect(all.join()).not.toContain('s3cret');
  expect((await user.run('.tekton', '-p', 'taem=web')).stderr).toContain('there is no parameter "taem"');
});

test("one that can't be filled stops only a run that reaches it, at its line, and lint needs no checkout", async () => {
  const params =
    'params:\n    - name: number\n      value: {{ pull_request_number }}\n    - name: team\n      value: "{{ team }}"\n  ';
  const user = project({
    '.tekton/a.yaml': runFile(
      'a',
      PULL_REQUEST,
      params + saying('echo $(params.number) {{ body.action }} {{ revision }}'),
    ),
    '.tekton/b.yaml': runFile('b', { ...PULL_REQUEST, 'on-event': 'push' }, saying('echo b')),
  });
  const { code, stderr } = await user.run('.tekton', '--name', 'a');
  expect([code, stderr.match(/^\S+ error: \{\{.*?\}\}/gm)]).toEqual([
    2,
    [
      '.tekton/a.yaml:7:14: error: {{ pull_request_number }}',
      '.tekton/a.yaml:9:15: error: {{ team }}',
      '.tekton/a.yaml:17:39: error: {{ body.action }}',
      '.tekton/a.yaml:17:57: error: {{ revision }}',
    ],
  ]);
  expect((await user.run('.tekton', '--name', 'b')).logs).toEqual(['b']);
  expect((await user.windlass('lint', '--strict', '.tekton')).code).toBe(0);
  expect((await user.windlass('graph', '.tekton')).stdout).toContain('say');
  const given = { pull_request_number: 1, team: 'ours', 'body.action': 'opened', revision: 'abc' };
  user.write('.tekton/a.test.yaml', { tests: [{ name: 'runs' }] });
  expect((await user.windlass('test', '.tekton')).stderr).toContain('{{ pull_request_number }} has no value');
  user.write('.tekton/a.test.yaml', { tests: [{ name: 'runs', params: given }] });
  expect((await user.windlass('test', '.tekton')).code).toBe(0);
});

test('an unknown field is only a warning, since Pipelines-as-Code drops it', async () => {
  const file = runFile('ci', PULL_REQUEST, `description: Checks\n  ${saying('echo ran')}`);
  const { logs, stderr } = await project({ '.tekton/ci.yaml': file }).run('.tekton');
  expect([logs, stderr]).toEqual([['ran'], expect.stringContaining('5:3: warning: unknown field "description"')]);
});

test("a branch's name is never read as syntax", async () => {
  const user = project({ '.tekton/ci.yaml': runFile('ci', PULL_REQUEST, saying('echo {{ source_branch }}')) });
  checkOut(user.folder)('checkout', '-qb', 'a;echo"$HOME"');
  expect(await user.run('.tekton')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('-p source_branch=VALUE'),
  });
});

test('the event and the target branch choose among several runs', async () => {
  const runs = {
    pr: PULL_REQUEST,
    cel: { 'on-cel-expression': 'event == "pull_request" && target_branch == "main" && "docs/***".pathChanged()' },
    body: { 'on-cel-expression': 'event == "pull_request" && body.action == "opened"' },
    main: { 'on-event': '[push]', 'on-target-branch': '[refs/heads/main]' },
    tag: { 'on-event': '[push]', 'on-target-branch': '[refs/tags/v*]' },
    comment: { 'on-comment': '^/deploy' },
  };
  const file = ([name, annotations]) => [
    `.tekton/${name}.yaml`,
    runFile(name, annotations, saying(`echo ${name} {{event_type}} {{git_tag}}`)),
  ];
  const user = project(Object.fromEntries(Object.entries(runs).map(file)));
  checkOut(user.folder);
  const usual = await user.run('.tekton');
  expect(usual.logs).toEqual(['cel pull_request', 'pr pull_request']);
  expect(usual.stderr).toContain('not body: its on-cel-expression needs a real event');
  expect((await user.run('.tekton', '--event', 'push')).stderr).toContain('a push on feature starts none');
  expect((await user.run('.tekton', '--event', 'push', '-p', 'target_branch=refs/tags/v1')).logs).toEqual([
    'tag push v1',
  ]);
  expect((await user.run('.tekton', '--name', 'main')).logs).toEqual(['main push']);
});

test('where no run names an event, all of them start, as in any folder', async () => {
  const user = project({
    '.tekton/a.yaml': runFile('a', {}, saying('echo a')),
    '.tekton/b.yaml': runFile('b', {}, saying('echo b')),
  });
  expect((await user.run('.tekton')).logs).toEqual(['a', 'b']);
});

test('annotations name Tasks and Pipelines on the hub, at a URL and in the repository', async () => {
  const hub = '/api/v1/packages/tekton-task/tekton-catalog-tasks/newest';
  const names = ['newest', 'beside', 'local', 'shadowed'];
  const tasks = names.map((name, index) => ({ name, runAfter: names.slice(0, index), taskRef: { name } }));
  const annotations = { 'pipelinesascode.tekton.dev/task': '../tasks/b.yaml' };
  const server = await webServer({
    [hub]: { available_versions: [{ version: '0.1.0' }, { version: '0.2.0' }] },
    [`${hub}/0.2.0`]: { data: { manifestRaw: yaml(task('from the hub', 'newest')) } },
    '/pipelines/ci.yaml': resource('Pipeline', 'ci', { tasks }, { annotations }),
    '/tasks/b.yaml': task('beside the pipeline', 'beside'),
    '/shadowed.yaml': task('annotated', 'shadowed'),
  });
  const named = {
    pipeline: `${server.url}/pipelines/ci.yaml`,
    task: '[newest, share/x.yaml]',
    'task-1': `${server.url}/shadowed.yaml`,
  };
  const user = project({
    '.tekton/ci.yaml': runFile('ci', { ...PULL_REQUEST, ...named }, 'pipelineRef: { name: ci }'),
    '.tekton/shadowed.yaml': task('in the folder', 'shadowed'),
    'share/x.yaml': task('in the repository', 'local'),
  });
  expect([(await user.windlass('lint', '--strict', '.tekton')).code, server.asked]).toEqual([0, []]);
  const logs = ['from the hub', 'beside the pipeline', 'in the repository', 'annotated'];
  expect((await user.run('.tekton', '--artifact-hub', server.url)).logs).toEqual(logs);
  server.down = true;
  expect((await user.run('.tekton', '--artifact-hub', server.url, '--offline')).logs).toEqual(logs);
  expect((await user.windlass('explain', '@latest', 'beside')).stdout).toContain('/pipelines/ci.yaml:');
});

test.for([
  ['../outside.yaml', 'leads out of its folder'],
  ['tasks/none.yaml', 'the repository has no file "tasks/none.yaml"'],
  ['a b', 'takes one value here'],
  ['ours://greet', '--stand-in'],
])('the annotation %s is refused at its line', async ([address, why]) => {
  const spec = 'pipelineSpec: { tasks: [{ name: a, taskRef: { name: greet } }] }';
  const { code, stderr } = await project({ '.tekton/ci.yaml': runFile('ci', { task: address }, spec) }).run('.tekton');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/\.tekton\/ci\.yaml:3:\d+: error/)]);
  expect(stderr).toContain(why);
});

test('a retry reads the edited file with the values that the run had, and the git secret is there', async () => {
  const file = (ending: string) =>
    runFile(
      'ci',
      PULL_REQUEST,
      `${saying(`echo {{ revision }} {{ team }} "[$TOKEN]"; ${ending}`)}
              env: [{ name: TOKEN, valueFrom: { secretKeyRef: { name: "{{ git_auth_secret }}", key: git-provider-token } } }]`,
    );
  const user = project({ '.tekton/ci.yaml': file('exit 1'), 'git.env': 'git-provider-token=long-secret\n' });
  const git = checkOut(user.folder);
  const first = git('rev-parse', 'HEAD');
  expect((await user.run('.tekton', '-p', 'team=web')).logs).toContain(`${first} web []`);
  user.write('.tekton/ci.yaml', file('echo mended'));
  git('commit', '-qam', 'Mend');
  expect((await user.windlass('retry', '@latest')).logs).toEqual([`${first} web []`, 'mended']);
  expect((await user.run('.tekton', '-p', 'team=a', '--secret', 'pac-gitauth=git.env')).logs[0]).toMatch(
    / a \[\*\*\*\]$/,
  );
});
