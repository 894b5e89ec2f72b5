import type { KubeClient, KubeObject } from '../../kubernetes/index.ts';
import type { RunSummary } from '../../server/backend.ts';
import { KINDS } from '../../server/kinds.ts';
import type { RunObject } from '../kinds/kind.ts';
import { refuse } from './refusals.ts';
import { RUN_KIND_NAMES, summarize } from './summaries.ts';

const MOST_KEPT = 50_000;
const FRESH_MS = 30_000;

/** What all callers share, to save requests. Nothing in it may be shown to one who hasn't read it from the cluster. */
export class Directory {
  readonly #client: KubeClient;
  readonly #runs = new Map<string, { readonly version: string; readonly run: RunSummary }>();
  #namespaces: { readonly names: Promise<Set<string>>; readonly until: number } | undefined;

  constructor(client: KubeClient) {
    this.#client = client;
  }

  note(object: RunObject): RunSummary {
    if (this.#runs.size >= MOST_KEPT) this.#runs.clear();
    const run = summarize(object);
    this.#runs.set(run.uid, { version: object.metadata.resourceVersion, run });
    return run;
  }

  /** The summary of this very version, for a caller who has listed it. */
  summaryOf({ metadata }: KubeObject): RunSummary | undefined {
    const known = this.#runs.get(metadata.uid);
    return known?.version === metadata.resourceVersion ? known.run : undefined;
  }

  /** Kubernetes can't look an object up by its uid. */
  addressOf(uid: string): Pick<RunSummary, 'kind' | 'namespace' | 'name'> | undefined {
    return this.#runs.get(uid)?.run;
  }

  /** Those that hold a run, for a controller that serves all. */
  namespaces(): Promise<ReadonlySet<string>> {
    if (!this.#namespaces || Date.now() > this.#namespaces.until) {
      const names = this.#listNamespaces().catch((error: unknown) => {
        this.#namespaces = undefined;
        return refuse(error);
      });
      this.#namespaces = { names, until: Date.now() + FRESH_MS };
    }
    return this.#namespaces.names;
  }

  async #listNamespaces(): Promise<Set<string>> {
    const names = new Set<string>();
    for (const kind of RUN_KIND_NAMES) {
      for await (const { items } of this.#client.resources(KINDS[kind]).pages({ metadataOnly: true }))
        for (const { metadata } of items) names.add(metadata.namespace ?? '');
    }
    return names;
  }
}
