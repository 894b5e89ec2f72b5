import { mkdtemp } from 'node:fs/promises';
import { gitEnvironment, gitLogin, parseRemote, runGit, type Setting } from '../../artifacts/git/command.ts';
import { fencedAddresses, hostOf, isFenced, isLoopback } from '../../http/index.ts';
import { errorMessage } from '../../system/index.ts';
import { ResolverFault, tooLarge } from '../fault.ts';
import { MAX_DEFINITION_BYTES } from '../resolver.ts';
import { scratchFolder, type ScratchFolder } from './scratch-folder.ts';

interface Revision {
  readonly url: string;
  readonly revision: string;
  readonly token?: string;
}

interface Clone {
  readonly folder: string;
  readonly commit: string;
}

const UNREACHABLE =
  /could(?: not|n't) (?:resolve|connect)|failed to connect|unable to (?:connect|look up)|connection (?:refused|reset|timed out)|network is unreachable|no route to host|empty reply|early EOF|returned error: (?:5\d\d|429)/i;
const REFUSED = /authentication failed|could not read username|returned error: 40[13]|permission denied|host key/i;

/** Fetches each revision once, so that all the files which a command takes from a branch are of one commit. */
export class Clones {
  readonly #clones = new Map<string, Promise<Clone>>();
  #scratch: ScratchFolder | undefined;

  async read(from: Revision, path: string, signal: AbortSignal): Promise<{ commit: string; bytes: Buffer }> {
    const key = JSON.stringify(from);
    const cloning = this.#clones.get(key) ?? this.#clone(from, signal);
    this.#clones.set(key, cloning);
    const { folder, commit } = await cloning;
    // With no protocol allowed, git can't go back for a file that was left out for its size.
    const env = { ...gitEnvironment(folder, []), GIT_ALLOW_PROTOCOL: '', GIT_DIR: folder };
    // Links are followed inside the commit, and never onto this machine's files.
    const found = await runGit(['cat-file', '--batch-check', '--follow-symlinks'], env, signal, `${commit}:${path}\n`)
      .then(String)
      .catch((error: unknown) => {
        throw /promisor|not allowed/.test(errorMessage(error)) ? tooLarge() : error;
      });
    const [, blob, size] = /^([\da-f]+) blob (\d+)\n$/.exec(found) ?? [];
    if (blob === undefined) {
      const what = found.startsWith('symlink ') ? 'is a link that leads out of the repository' : 'is not a file';
      throw new ResolverFault(`in commit ${commit.slice(0, 12)}, "${path}" ${what}`, { param: 'pathInRepo' });
    }
    if (Number(size) > MAX_DEFINITION_BYTES) throw tooLarge();
    return { commit, bytes: await runGit(['cat-file', 'blob', blob], env, signal) };
  }

  async release(): Promise<void> {
    await Promise.allSettled(this.#clones.values());
    this.#clones.clear();
    const scratch = this.#scratch;
    this.#scratch = undefined;
    await scratch?.remove();
  }

  /** One commit, with no work tree and, if the server can leave them out, no large files. */
  async #clone(from: Revision, signal: AbortSignal): Promise<Clone> {
    const folder = await mkdtemp(`${(this.#scratch ??= scratchFolder()).path}/`);
    const { url, settings, login } = accessTo(from);
    const remote = parseRemote(url);
    if (isFenced()) settings.push(['http.followRedirects', 'false']);
    const env = { ...gitEnvironment(folder, settings), ...login, GIT_DIR: folder };
    const git = async (...args: string[]) => String(await runGit(args, env, signal)).trim();
    const filter = `--filter=blob:limit=${MAX_DEFINITION_BYTES + 1}`;
    try {
      // git makes its own connections, so it is the host that is checked, and no redirect is followed.
      await fencedAddresses(remote ? hostOf(remote.url) : '');
      await git('init', '--quiet', '--bare', '--template=');
      await git('remote', 'add', '--', 'origin', url);
      await git('fetch', '--quiet', '--depth=1', '--no-tags', '--no-auto-gc', filter, '--', 'origin', from.revision);
      return { folder, commit: await git('rev-parse', '--verify', 'FETCH_HEAD^{commit}') };
    } catch (error) {
      // Others may be waiting for this clone, each with a time limit of its own.
      if (signal.aborted) throw new ResolverFault(errorMessage(signal.reason), { unreachable: true });
      throw faultOf(errorMessage(error), from);
    }
  }
}

/** A login is offered only to the server that the URL names, wherever that redirects. */
function accessTo({ url, token }: Revision): { url: string; settings: Setting[]; login?: NodeJS.ProcessEnv } {
  if (!/^https?:/.test(url)) return { url, settings: [] };
  const { origin, hostname, pathname, search, username, password } = new URL(url);
  const [user, secret] = token === undefined ? [username, password].map(decodeURIComponent) : ['git', token];
  if (/[\n\0]/.test(`${user}${secret}`)) throw new ResolverFault("its login can't hold a line break");
  const login = user ? gitLogin(origin, user, secret ?? '') : undefined;
  const settings = login ? [login.setting] : [];
  if (isLoopback(hostname)) settings.push([`http.${origin}.proxy`, '']);
  return { url: origin + pathname + search, settings, login: login?.env };
}

function faultOf(said: string, { url, revision, token }: Revision): ResolverFault {
  if (/couldn't find remote ref|not our ref|unadvertised object/.test(said)) {
    const hint = /^[\da-f]{4,39}$/.test(revision) ? "a commit's hash must be given in full" : undefined;
    return new ResolverFault(`the repository has no revision "${revision}"`, { param: 'revision', hint });
  }
  if (!REFUSED.test(said)) return new ResolverFault(said, { unreachable: UNREACHABLE.test(said) });
  const hint = !url.startsWith('http')
    ? 'this machine\'s ssh keys are not used; give an https:// URL and "gitToken", or a checkout with --stand-in'
    : token === undefined
      ? 'if the repository is private, name a Secret in the param "gitToken", or give a checkout with --stand-in'
      : 'check the token in the Secret that "gitToken" names';
  return new ResolverFault(`access was refused: ${said}`, { hint });
}
