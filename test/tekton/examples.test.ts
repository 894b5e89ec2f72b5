import { expect, test } from 'vitest';
import { project, repository } from '../support/windlass.ts';
import { resultsOf } from './build.ts';

const examples = `${repository}/examples/tekton`;

test('the release pipeline packages each target, and publishes only to the stable channel', async () => {
  const release = (...args: string[]) => project().run(`${examples}/release.yaml`, '-p', 'version=1.4.0', ...args);
  const preview = await release();
  expect(preview.logs).toEqual(['flaked', 'passed', 'release 1.4.0: Completed, publish: None']);
  expect(resultsOf(preview).checksums).toHaveLength(3);
  const stable = await release('-p', 'channel=stable', '-p', 'targets=["linux"]');
  expect(stable.logs).toContainEqual(expect.stringMatching(/^published \d+ greet-1.4.0-linux.tar$/));
});

test('the audit reads a folder', async () => {
  const { logs } = await project({ 'tree/a': 'TODO', 'tree/b': 'done' }).run(
    `${examples}/audit.yaml`,
    '-w',
    'source=tree',
  );
  expect(logs).toEqual(['./a', '2 files, some with unfinished work']);
});
