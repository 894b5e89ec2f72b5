// Every kind of file goes through one decoder, whose cases are in src/manifests/files.test.ts.
import { expect, test } from 'vitest';
import { serving, shell, TOKEN, workflow } from './support/server.ts';
import { project } from './support/windlass.ts';

const asPowerShellWrites = (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
const asLatin1 = (text: string) => Buffer.from(text, 'latin1');

const FILES = {
  'a.yaml': `# blåbær
apiVersion: tekton.dev/v1
kind: Pipeline
metadata: {name: a}
spec:
  params: [{name: first}, {name: second}]
  tasks:
    - name: pick
      taskSpec:
        results: [{name: berry}]
        steps: [{image: alpine, script: exit 1}]
    - name: say
      params: [{name: picked, value: $(tasks.pick.results.berry)}]
      taskSpec:
        params: [{name: picked}]
        steps:
          - image: alpine
            env: [{name: KEY, valueFrom: {secretKeyRef: {name: keys, key: KEY}}}]
            script: |
              #!/bin/sh
              test "$KEY" = nøkkel && \\
                echo "<$(params.first) $(params.second) $(params.picked)>"
`,
  'windlass.yaml': 'param:\n  first: én\n',
  'values.yaml': 'second: tø\n',
  'mocks.yaml': 'mocks:\n  pick:\n    outputs: {berry: blå}\n',
  'keys.env': 'KEY=nøkkel\n',
  'a.test.yaml': `tests:
  - name: blåbær
    params: {first: a, second: b}
    mocks:
      pick: {outputs: {berry: blå}}
`,
};
const RUN = ['a.yaml', '--parameter-file', 'values.yaml', '--mock', 'mocks.yaml', '--secret', 'keys=keys.env'];

const saved = (encode, names = Object.keys(FILES)) =>
  project({ ...FILES, ...Object.fromEntries(names.map((name) => [name, encode(FILES[name])])) });

test.each([
  ['UTF-16 with CRLF', asPowerShellWrites],
  ['UTF-8 with a mark and CR', (text: string) => `\uFEFF${text.replaceAll('\n', '\r')}`],
])('every kind of file may be %s', async (_, encode) => {
  const here = saved(encode);
  expect(await here.run(...RUN)).toMatchObject({ code: 0, logs: expect.arrayContaining(['<én tø blå>']) });
  expect(await here.windlass('test')).toMatchObject({ code: 0, stdout: expect.stringContaining('blåbær') });
  expect(await here.start(['lint', '-'], { input: encode(FILES['a.yaml']) }).ended).toMatchObject({ code: 0 });
});

test.each(Object.keys(FILES))('%s in Latin-1 is refused by name', async (name) => {
  const here = saved(asLatin1, [name]);
  const { code, stderr } = await (name === 'a.test.yaml' ? here.windlass('test') : here.run(...RUN));
  expect(stderr).toMatch(new RegExp(`^${name}:\\d+:\\d+: error: the file is not UTF-8 text`, 'm'));
  expect(code).toBe(2);
});

test("a request's body is decoded as a file is", async () => {
  const { url } = await serving();
  const text = JSON.stringify(workflow({ name: 'a' }, [shell('main', 'echo blåbær')]), null, 1);
  const lint = async (body) => {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const response = await fetch(`${url}/api/v1/workflows/default/lint`, { method: 'POST', headers, body });
    return [response.status, await response.text()];
  };
  expect(await lint(asPowerShellWrites(text))).toEqual([200, expect.stringContaining('echo blåbær')]);
  expect(await lint(asLatin1(text))).toEqual([400, expect.stringContaining('the body is not UTF-8 text')]);
});
