// When the cache answers, and when the server does.
import { parseDuration, type Remark } from '../dialect/index.ts';
import { decodeSource, Report } from '../manifests/index.ts';
import { blame } from '../pod/index.ts';
import { errorMessage, MachineError, withTimeLimit } from '../system/index.ts';
import { withBackoff } from './backoff.ts';
import { cachePath, readEntry, writeEntry } from './cache.ts';
import type { Context } from './context.ts';
import { isReadable, pinOf, type Pin } from './definition.ts';
import { ResolverFault, tooLarge } from './fault.ts';
import { MAX_DEFINITION_BYTES, type Download, type Downloaded } from './resolver.ts';

export const CACHE_MODES = ['auto', 'always', 'never'] as const;
/** How long Tekton's own cache holds an answer. */
const ALWAYS_MS = 5 * 60_000;

export interface Wanted extends Download {
  readonly address: string;
  readonly cacheMode: (typeof CACHE_MODES)[number];
}

export interface Obtained {
  readonly pin: Pin;
  readonly remarks: readonly Remark[];
}

export async function obtain(wanted: Wanted, context: Context): Promise<Obtained> {
  const { address, cacheMode, immutable } = wanted;
  const { cacheFolder, offline } = context.settings;
  const path = cachePath(cacheFolder, wanted.identity);
  const cached = offline || cacheMode !== 'never' ? await readEntry(path) : undefined;
  if (cached && (offline || immutable || (cacheMode === 'always' && Date.now() - cached.fetchedAt < ALWAYS_MS))) {
    return { pin: cached.pin, remarks: [] };
  }
  try {
    if (offline) throw new ResolverFault('it is not in the cache, and --offline is set', { unreachable: true });
    return await keep(await download(wanted, context), address, path);
  } catch (error) {
    if (!(error instanceof ResolverFault)) throw error;
    const { message, details } = error;
    if (cached && details.unreachable) {
      const when = `${new Date(cached.fetchedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
      const stale = `using the copy of ${address} from ${when}, which may be out of date: ${message}`;
      return { pin: cached.pin, remarks: [{ severity: 'warning', code: 'stale-definition', message: stale }] };
    }
    const hint = details.hint ?? (details.unreachable ? standInHint(address) : undefined);
    throw new ResolverFault(`can't fetch ${address}: ${message}`, { ...details, hint });
  }
}

export function standInHint(address: string): string {
  return `a local file can take its place: --stand-in '${address.replaceAll("'", '*')}=FILE'`;
}

function download(wanted: Wanted, { settings, config }: Context): Promise<Downloaded> {
  const written = config(wanted.timeoutKey ?? 'fetch-timeout') ?? '1m';
  const limitMs = parseDuration(written);
  if (limitMs === undefined) throw new ResolverFault(`the ConfigMap's "fetch-timeout" can't be "${written}"`);
  const work = (signal: AbortSignal) =>
    withTimeLimit(limitMs || Infinity, signal, (limited) =>
      withBackoff(config, limited, () => wanted.fetch(limited)).catch((error: unknown) => {
        signal.throwIfAborted();
        if (limited.aborted) throw new ResolverFault(errorMessage(limited.reason), { unreachable: true });
        if (error instanceof ResolverFault) throw error;
        const blamed = blame('config', `fetching ${wanted.address}`, error);
        throw blamed instanceof MachineError ? blamed : new ResolverFault(errorMessage(error));
      }),
    );
  return settings.whileFetching?.(wanted.address, work) ?? work(new AbortController().signal);
}

async function keep({ bytes, origin, ...named }: Downloaded, address: string, path: string): Promise<Obtained> {
  if (bytes.length > MAX_DEFINITION_BYTES) throw tooLarge();
  const source = decodeSource(named.address ?? address, bytes, new Report());
  if (!source) throw new ResolverFault('it is not UTF-8 text');
  if (/^\s*<(?:!doctype|html)/i.test(source.text)) {
    throw new ResolverFault('it is a web page', {
      hint: 'give the address of the raw file, and check that it needs no login',
    });
  }
  const pin = pinOf(source, origin);
  try {
    if (isReadable(source)) await writeEntry(path, { pin, fetchedAt: Date.now() });
    return { pin, remarks: [] };
  } catch (error) {
    const message = `${address} can't be cached: ${errorMessage(error)}`;
    return { pin, remarks: [{ severity: 'warning', code: 'uncached-definition', message }] };
  }
}
