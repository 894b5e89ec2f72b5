// What the git checkout around a folder says of itself. Only refs and settings are read, so no hook or filter runs.
import { execFile } from 'node:child_process';

export interface Checkout {
  readonly root?: string;
  readonly revision?: string;
  readonly branch?: string;
  readonly defaultBranch?: string;
  /** As a web address, with no login in it. */
  readonly url?: string;
  readonly email?: string;
}

export async function readCheckout(folder: string): Promise<Checkout> {
  const git = (...args: string[]) =>
    new Promise<string[]>((resolve) => {
      // Outside a checkout, or without git, there is simply nothing to tell.
      execFile('git', args, { cwd: folder, timeout: 20_000, maxBuffer: 2 ** 26 }, (_, output) =>
        resolve(output.split('\n').filter(Boolean)),
      );
    });
  const [[root, revision], refs, settings] = await Promise.all([
    git('rev-parse', '--show-toplevel', '--verify', '--quiet', 'HEAD'),
    git('for-each-ref', '--format=%(HEAD) %(refname) %(symref)', 'refs/heads', 'refs/remotes/*/HEAD'),
    git('config', '--get-regexp', String.raw`^(remote\..*\.url|user\.email)$`),
  ]);
  if (root === undefined) return {};
  const set = new Map(settings.map((line) => [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)]));
  const remotes = [...set.keys()].flatMap((key) => /^remote\.(.*)\.url$/.exec(key)?.[1] ?? []);
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];
  const listed = refs.map((line) => line.slice(2).split(' '));
  const branch = refs
    .find((line) => line.startsWith('*'))
    ?.split(' ')[1]
    ?.slice('refs/heads/'.length);
  const remoteHead = listed.find(([name]) => name === `refs/remotes/${remote}/HEAD`)?.[1];
  const usual = ['main', 'master'].find((each) => listed.some(([name]) => name === `refs/heads/${each}`));
  const written = set.get(`remote.${remote}.url`);
  return {
    root,
    revision,
    branch,
    defaultBranch: remoteHead?.slice(`refs/remotes/${remote}/`.length) || (usual ?? branch),
    url: written && webAddressOf(written),
    email: set.get('user.email'),
  };
}

/** A password may hold any character, so all up to the last `@` goes, and so does a query. */
export function webAddressOf(remote: string): string {
  const [, scheme = '', rest = ''] = /^(?:([a-z][a-z\d+.-]*):\/\/)?(.*)$/is.exec(remote) ?? [];
  if (scheme === 'file' || (scheme === '' && !/^[^/]*:/.test(rest))) return remote;
  const bare = rest
    .slice(rest.lastIndexOf('@') + 1)
    .replace(/[?#].*/s, '')
    .replace(/(?:\.git)?\/*$/, '');
  if (/^https?$/i.test(scheme)) return `${scheme}://${bare}`;
  return `https://${scheme ? bare.replace(/^([^/]*):\d+\//, '$1/') : bare.replace(/:\/?/, '/')}`;
}
