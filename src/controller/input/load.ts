import { join } from 'node:path';
import type { Dialect, StartOptions } from '../../dialect/index.ts';
import { Remotes } from '../../engine/input/remotes.ts';
import { prepareEach, type PreparedRun } from '../../engine/input/selection.ts';
import { withinFence } from '../../http/index.ts';
import { actAsServiceAccount } from '../../kubernetes/index.ts';
import { Report, type Diagnostic, type Resource } from '../../manifests/index.ts';
import type { ControlledKind, RunObject } from '../kinds/kind.ts';
import type { Term } from '../settings.ts';
import { controllerReport, ON_CONTROLLER } from './check.ts';
import { Lookups, NotAtHand } from './lookups.ts';
import { inputOf, resourceOf } from './objects.ts';
import type { Pins } from './pins.ts';

export interface Loaded {
  /** Left out if there is an error among the diagnostics. */
  readonly prepared?: PreparedRun;
  readonly diagnostics: readonly Diagnostic[];
  readonly lookups: Lookups;
  /** What the journal doesn't have yet. */
  readonly pins: Pins;
  /** Whether the run or any of its definitions has a field of this name. */
  mentions(field: string): boolean;
}

interface LoadRequest {
  readonly kind: ControlledKind;
  readonly dialect: Dialect;
  readonly object: RunObject;
  /** For a run that has started. */
  readonly pinned: Pins | undefined;
  /** What the run turned out to need when it was last under way. */
  readonly wanted: Iterable<string>;
}

/** Builds a run's program from the cluster's objects or, if it has started, from those that it started with. */
export async function loadRun(
  term: Pick<Term, 'client' | 'settings'>,
  request: LoadRequest,
  signal: AbortSignal,
): Promise<Loaded> {
  const { kind, dialect, object, pinned } = request;
  const { client, settings } = term;
  const { namespace = '' } = object.metadata;
  const run = pinned?.run ?? inputOf(object);
  const gitImage = pinned?.gitImage ?? settings.gitImage;
  const accountName = kind.accountOf(run);
  const account = actAsServiceAccount(client, namespace, accountName);
  const rights = { namespace, systemNamespace: settings.systemNamespace, controller: client, account };
  const lookups = new Lookups(rights, pinned?.objects ?? []);
  for (const key of request.wanted) lookups.wanted.add(key);
  lookups.expect('ServiceAccount', accountName);
  const reading = new Report();
  const resource = resourceOf(run, reading);
  if (!resource) throw new Error(`${object.metadata.name} is not a resource`);
  const options: StartOptions = { params: new Map(), workspaces: new Map(), resources: new Map(), gitImage };

  for (let fetched: Pins['remotes'] = []; ;) {
    await lookups.fetchWanted(reading, signal);
    const report = controllerReport();
    const library = lookups.forDialect(resource);
    for (const name of accountsIn(library.resources)) lookups.expect('ServiceAccount', name);
    const resolving = {
      ...settings.registries,
      // What one account's login fetched must not be served to another.
      cacheFolder: join(settings.scratchFolder, namespace, encodeURIComponent(`_${accountName}`)),
      whileFetching: <T>(_: string, work: (signal: AbortSignal) => Promise<T>) =>
        withinFence(settings.fence, () => work(signal)),
      pins: pinned && (pinned.remotes ?? []),
      fetched,
    };
    const remotes = new Remotes(lookups.forResolvers(), resolving, report);
    const catalog = await dialect.open(library, { ...ON_CONTROLLER, remotes }, report);
    const project = { library, options: ON_CONTROLLER, catalogs: new Map([[resource.group, catalog]]), remotes };
    const [prepared] = await prepareEach(project, [resource], options).catch((error: unknown) => {
      if (error instanceof NotAtHand) return [];
      throw error;
    });
    if (lookups.wanted.size > 0) {
      fetched = [...fetched, ...remotes.pins()];
      continue;
    }
    const objects = lookups.takePins();
    return {
      prepared: report.errorCount + reading.errorCount === 0 ? prepared : undefined,
      diagnostics: [...reading.diagnostics, ...report.diagnostics],
      lookups,
      pins: pinned ? { objects } : { run, objects, remotes: remotes.pins(), gitImage },
      mentions: (field) => library.resources.some(({ node }) => node.source.text.includes(`"${field}":`)),
    };
  }
}

/** An interpreter asks for these only when it plans a pod. */
function accountsIn(resources: readonly Resource[]): Set<string> {
  const texts = resources.map(({ node }) => node.source.text);
  return new Set(texts.flatMap((text) => text.match(/(?<=^ *"serviceAccountName": ")[^"]+/gm) ?? []));
}
