import { execFile } from 'node:child_process';
import { chownSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bin, scratchFolder } from '../support/windlass.ts';
import { NO_ENGINE, TEST_IMAGE } from './engine.ts';

const LITTER = 'umask 077; mkdir -p /w/made/deep /own/deep /claim/deep; touch /w/made/deep/f /own/deep/f /claim/deep/f';

test("what root's steps leave is an ordinary user's to read and delete, and older files keep their owner", async ({
  skip,
}) => {
  skip(NO_ENGINE !== undefined, NO_ENGINE);
  const socket = process.env.DOCKER_HOST!.replace('unix://', '');
  skip(process.getuid!() !== 0 || !socket.startsWith('/'), 'only root can play another user of a socket');
  skip((statSync(socket).mode & 0o060) !== 0o060, "the engine's socket is closed to its group");
  const user = { uid: 54321, gid: statSync(socket).gid };
  const folder = scratchFolder();
  mkdirSync(`${folder}/w/older`, { recursive: true });
  for (const path of [folder, `${folder}/w`]) chownSync(path, user.uid, user.gid);
  const workspaces = ['w', 'own', 'claim'].map((name) => ({ name, mountPath: `/${name}` }));
  const task = (name: string, script: string, more = {}) => ({
    name,
    workspaces: workspaces.map(({ name }) => ({ name })),
    taskSpec: { workspaces, results: [{ name: 'r' }], steps: [{ image: TEST_IMAGE, script }] },
    ...more,
  });
  const tasks = [
    task('litter', `${LITTER}; printf private > $(results.r.path)`),
    task('look', 'echo $(tasks.litter.results.r) $(stat -c %u /w/made /claim/deep)'),
  ];
  const spec = {
    workspaces: [
      { name: 'own', emptyDir: {} },
      { name: 'claim', volumeClaimTemplate: { spec: {} } },
    ],
    pipelineSpec: { workspaces: workspaces.map(({ name }) => ({ name })), tasks },
  };
  writeFileSync(
    `${folder}/run.json`,
    JSON.stringify({ apiVersion: 'tekton.dev/v1', kind: 'PipelineRun', metadata: { name: 'r' }, spec }),
  );
  const env = { ...process.env, HOME: folder, WINDLASS_HOME: `${folder}/home`, WINDLASS_CACHE: `${folder}/cache` };
  const windlass = (...args: string[]) =>
    promisify(execFile)(process.execPath, [bin, ...args], { ...user, env, cwd: folder });

  // A later step finds the owners that the earlier one left.
  expect((await windlass('run', 'run.json', '--runtime', 'docker', '-w', 'w=w')).stdout).toContain('private 0 0');
  expect(['made/deep/f', 'older'].map((path) => statSync(`${folder}/w/${path}`).uid)).toEqual([user.uid, 0]);
  await windlass('delete', 'r');
  expect(readdirSync(`${folder}/home/runs`)).toEqual([]);
});
