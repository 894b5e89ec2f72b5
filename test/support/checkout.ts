import { execFileSync } from 'node:child_process';

/** Makes a folder a git checkout of all that it holds, on the branch `feature` off `main`. Gives how to run git there. */
export function checkOut(folder: string, remote?: string) {
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env }).toString().trim();
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'tester@localhost');
  if (remote) git('remote', 'add', 'origin', remote);
  git('add', '-A');
  git('commit', '-qm', 'Start');
  git('checkout', '-qb', 'feature');
  return git;
}
