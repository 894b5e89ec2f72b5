import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { forTerminal } from '../../src/cli/terminal/step-output.ts';
import { renderTree } from '../../src/cli/terminal/tree.ts';
import { History } from '../../src/kernel/index.ts';
import { pipelineRun } from '../support/manifests.ts';
import { bin, project, runtime } from '../support/windlass.ts';

test('on a terminal, a live tree of tasks is drawn under the logs', (context) => {
  context.skip(spawnSync('script', ['--version']).status !== 0, "it needs util-linux's script for a terminal");
  const tasks = { quick: { steps: { say: 'echo hi' } }, slow: { runAfter: ['quick'], steps: { nap: 'sleep 1' } } };
  const here = project({ 'a.json': pipelineRun(tasks) });
  const command = `stty rows 24 cols 80; "$NODE" "$BIN" run a.json --runtime ${runtime} --host-tools`;
  const env = { ...here.env, TERM: 'xterm', SHELL: '/bin/sh', NODE: process.execPath, BIN: bin };
  const { status, stdout } = spawnSync('script', ['-qec', command, '/dev/null'], {
    cwd: here.folder,
    env,
    encoding: 'utf8',
  });
  const screen = stripVTControlCharacters(stdout).replaceAll('\r', '');
  expect(status).toBe(0);
  expect(screen).toMatch(/\[quick\/say\] hi\n[^]*● slow +\S+s +nap[^]*✓ demo .*\n {2}✓ quick .*\n {2}✓ slow /);
});

test('a wide run is folded to fit, keeping what runs and what failed', () => {
  const history = new History([{ type: 'start', key: 'root', name: 'fan', kind: 'k', at: 0 }]);
  for (let index = 0; index < 500; index++) {
    const key = `item(${index})`;
    history.apply({ type: 'start', key, parent: 'root', name: key, kind: 'k', at: 0 });
    history.apply({ type: 'container', key, name: 'main', label: key, at: 0 });
    const outcome = index === 7 ? { phase: 'failed', message: 'exit code 1' } : { phase: 'succeeded' };
    if (index !== 300) history.apply({ type: 'end', key, at: 40, outcome });
  }
  expect(renderTree(history.root, { now: 61_000, paint: (_, text) => text, columns: 80, rows: 5 })).toEqual([
    '● fan           1m01s',
    '  … 497 succeeded',
    '  ✗ item(7)      40ms  exit code 1',
    '  ● item(300)   1m01s',
    '  ✓ item(499)    40ms',
  ]);
});

test('a step may colour its lines, but not move the cursor or set the title', () => {
  expect(forTerminal('\x1b[31mred\n\x1b[2Jup\x1b[1A\x1b]0;title\x07\n10%\r99%\r')).toBe('\x1b[31mred\x1b[0m\nup\n99%');
});
