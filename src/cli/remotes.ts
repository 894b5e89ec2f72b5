import { Halted } from '../engine/errors.ts';
import type { Project } from '../engine/project.ts';
import type { RemoteSettings } from '../engine/remotes.ts';
import { printable, spanNamed, type Report } from '../manifests/index.ts';
import type { RemoteOptions } from './options.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const interruption = new AbortController();

export function remoteSettingsFrom(options: RemoteOptions): RemoteSettings {
  const { fetch, offline, standIn, artifactHub, tektonHub, registryMirror, plainHttp } = options;
  const registries = { registryMirrors: registryMirror, plainHttp };
  const sources = { standIns: standIn, artifactHub, tektonHub, ...registries };
  return { fetch, offline, whileFetching, ...sources };
}

/** A slip in a pattern would otherwise run the remote definition without a word. A project file's may well be idle. */
export function warnOfIdleStandIns({ remotes }: Project, options: RemoteOptions, report: Report): void {
  for (const standIn of (options.typed ?? options).standIn ?? []) {
    if (remotes.hasUsed(standIn)) continue;
    const hint = "a pattern must match a reference's whole address, so put * around a part of one";
    report.warning('unknown-option', spanNamed('--stand-in'), `"${standIn}" matches no reference`, hint);
  }
}

/** git runs in a session of its own, where Ctrl-C doesn't reach it. */
async function whileFetching<T>(address: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  interruption.signal.throwIfAborted();
  const interrupt = () => interruption.abort(new Halted());
  if (process.stderr.isTTY) process.stderr.write(`fetching ${printable(address)}\n`);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work(interruption.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
