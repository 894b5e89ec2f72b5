import { existsSync } from 'node:fs';
import type { GitLocation } from '../../pod/index.ts';
import type { StoreSetup } from '../setup.ts';
import { openGitAccess } from './access.ts';
import { runGit } from './command.ts';

type Git = (...args: string[]) => Promise<string>;

/** Clones with this machine's git. `home` is an empty folder that stands in for the user's. */
export async function cloneRepository(
  location: GitLocation,
  { destination, home }: { readonly destination: string; readonly home: string },
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<void> {
  const { repo, branch = '', singleBranch, depth, fetch = [], revision } = location;
  if (singleBranch && !branch) throw new Error('singleBranch needs a branch');
  const { env, forwarder } = await openGitAccess(location, home, setup, signal);
  const git: Git = async (...args) => String(await runGit(['-C', destination, ...args], env, signal)).trim();
  const shallow = depth ? [`--depth=${depth}`] : [];
  const branches = singleBranch ? ['--single-branch', `--branch=${branch}`] : ['--no-single-branch'];
  try {
    await runGit(['clone', '--quiet', '--template=', ...shallow, ...branches, '--', repo, destination], env, signal);
    if (fetch.length > 0) await git('fetch', '--quiet', '--update-head-ok', ...shallow, '--', 'origin', ...fetch);
    if (revision) await checkOut(git, revision, singleBranch ? branch : '*');
    if (!location.disableSubmodules && existsSync(`${destination}/.gitmodules`)) {
      await git('submodule', '--quiet', 'update', '--init', '--recursive');
    }
  } catch (error) {
    const problem = forwarder?.problem();
    throw problem === undefined ? error : new Error(`the git server can't be reached: ${problem}`);
  } finally {
    forwarder?.close();
  }
}

async function checkOut(git: Git, revision: string, branches: string): Promise<void> {
  // An empty repository has nothing to check out, which Argo accepts.
  if ((await git('for-each-ref', '--count=1')) === '') return;
  // Argo makes a local branch for each of the remote's, so that the revision, and the step, can name any of them.
  await git('fetch', '--quiet', '--update-head-ok', '--', 'origin', `+refs/heads/${branches}:refs/heads/${branches}`);
  const commit = await git('rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`).catch(() => {
    throw new Error(`the clone has no revision "${revision}"; check its name, and that depth and fetch include it`);
  });
  await git('checkout', '--quiet', '--force', '--detach', commit);
}
