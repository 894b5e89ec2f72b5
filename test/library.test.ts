// The built package, imported by its name.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { check, InvalidInput, load, run } from '../src/index.ts';
import { project, repository, runtime, scratchFolder } from './support/windlass.ts';

const workflow = (script) => ({
  name: 'inline.yaml',
  text: `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: lib-}
spec:
  entrypoint: main
  arguments: {parameters: [{name: who, value: nobody}]}
  templates:
  - name: main
    script: {image: i, command: [sh], source: "${script}"}`,
});
const here = () => ({ home: scratchFolder(), runtime, hostTools: true });

test('one project runs any number of times, at once, with its own options each time', async () => {
  const loaded = await load(workflow('echo hello {{workflow.parameters.who}}; test {{workflow.parameters.who}} = a'));
  const [machine, lines] = [here(), []];
  const runs = await Promise.all(
    ['a', 'b'].map((who) => run(loaded, { ...machine, param: { who }, onLog: ({ line }) => lines.push(line) })),
  );
  expect(runs.flat()).toMatchObject([
    { phase: 'succeeded' },
    { phase: 'failed', resource: { status: { phase: 'Failed' } } },
  ]);
  expect(lines.sort()).toEqual(['hello a', 'hello b']);
});

test('faults are findings of check, and a rejection of run', async () => {
  const loaded = await load([workflow('echo {{workflow.parameters.woh}}'), 'no-such-file.yaml']);
  const findings = await check(loaded);
  expect(findings).toMatchObject([
    { code: 'unresolved-reference', file: 'inline.yaml', line: 9 },
    { code: 'unreadable' },
  ]);
  const error = await run(loaded, here()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InvalidInput);
  expect(error.message).toContain(String(findings[0]));
});

test.each([
  [(loaded) => run(loaded, { ...here(), mocks: ['main'] }), 'run() has no option "mocks"; did you mean "mock"?'],
  [(loaded) => run(loaded, { ...here(), secret: {} }), 'give it to load()'],
  [(loaded) => run(loaded, { ...here(), param: { who: 3 } }), 'whose values are strings'],
  [(loaded) => run(loaded, { ...here(), mock: 'main' }), '"mock" must be an array of strings'],
  [(loaded) => check(Promise.resolve(loaded)), 'await load'],
  [() => load([]), 'one or more'],
  [() => load(new URL(import.meta.url)), 'takes a path'],
])('a slip in plain JavaScript is refused (%#)', async (call, message) => {
  await expect(call(await load(workflow('true')))).rejects.toThrow(message);
});

test('a signal stops the run', async () => {
  const stop = new AbortController();
  const [result] = await run(await load(workflow('echo up; sleep 100')), {
    ...here(),
    signal: stop.signal,
    onLog: () => stop.abort(),
  });
  expect(result).toMatchObject({ phase: 'failed', message: expect.stringMatching(/stop/i) });
});

test('printing a project shows no Secret', async () => {
  const loaded = await load({
    name: 's',
    text: '{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter22}}',
  });
  expect(loaded.resources).toEqual([{ apiVersion: 'v1', kind: 'Secret', name: 's', file: 's' }]);
  expect(inspect(loaded, { depth: null }) + JSON.stringify(loaded)).not.toContain('hunter22');
});

test("the manual's example type-checks against the built package, and runs", () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(repository, 'docs/library.md'), 'utf8'));
  const { folder, env } = project({
    'example.mjs': example.replace('hostTools: true', `hostTools: true, runtime: '${runtime}'`),
    'example.mts': `${example}\n// @ts-expect-error: there is no such option\nawait run(project, { parms: {} });`,
    'pipeline.yaml': workflow('echo hello {{workflow.parameters.who}}').text,
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(repository, join(folder, 'node_modules/windlass'));
  const output = (program, ...args) => execFileSync(program, args, { cwd: folder, env }).toString();
  output(join(repository, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'example.mts');
  expect(output(process.execPath, 'example.mjs')).toMatch(/hello world\n.* succeeded\n$/);
});
