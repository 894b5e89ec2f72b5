import { hash } from 'node:crypto';
import type { RemoteAnswer, RemoteDefinitions, RemoteRequest } from '../../dialect/index.ts';
import type { Library, Report, Resource } from '../../manifests/index.ts';
import type { Pin, Resolution, Resolvers, ResolverSettings } from '../../resolvers/index.ts';

export interface RemoteSettings extends Partial<ResolverSettings> {
  /** What a run started with. Given these, nothing is fetched. */
  readonly pins?: readonly (readonly [key: string, pin: Pin])[];
  /** What an earlier check of the same input fetched, and needn't be fetched again. */
  readonly fetched?: RemoteSettings['pins'];
}

const UNFORESEEN: RemoteAnswer = {
  remarks: [
    {
      severity: 'error',
      code: 'unfetched-definition',
      message: 'this reference came to light only during the run, and remote definitions are fetched before it',
      hint: 'choose the Task or Pipeline that holds it by a param, and not by a result',
    },
  ],
};

/** A project's remote definitions. The resolvers are loaded when the first is asked for. */
export class Remotes implements RemoteDefinitions {
  readonly #library: Library;
  readonly #settings: RemoteSettings & ResolverSettings;
  readonly #report: Report;
  readonly #resolved = new Map<string, Resolution & { readonly needed: boolean }>();
  #wanted: Map<string, RemoteRequest> | undefined;
  #resolvers: Resolvers | undefined;

  constructor(library: Library, settings: RemoteSettings & ResolverSettings, report: Report) {
    this.#library = library;
    this.#settings = settings;
    this.#report = report;
  }

  get fetchesAll(): boolean {
    return this.#settings.fetch === true;
  }

  find(request: RemoteRequest): RemoteAnswer | undefined {
    const key = keyOf(request);
    const known = this.#resolved.get(key);
    if (known) return known;
    if (!this.#wanted) return request.needed ? UNFORESEEN : undefined;
    this.#wanted.set(key, request);
    return undefined;
  }

  /** Repeats `check` until it asks for nothing new. Each definition that arrives goes to `admit` first. */
  async settle<T>(check: () => T, admit: (resource: Resource) => Promise<void> | undefined): Promise<T> {
    try {
      for (this.#wanted = new Map(); ;) {
        const result = check();
        const wanted = [...this.#wanted];
        if (wanted.length === 0) return result;
        this.#wanted.clear();
        for (const { found } of await this.#resolve(wanted)) if (found) await admit(found.resource);
      }
    } finally {
      this.#wanted = undefined;
      await this.#resolvers?.release();
    }
  }

  /** The text of all that runs have needed. */
  pins(): NonNullable<RemoteSettings['pins']> {
    return [...this.#resolved].flatMap(([key, { pin, needed }]) => (pin && needed ? [[key, pin] as const] : []));
  }

  /** Whether this stand-in has taken the place of any reference. */
  hasUsed(standIn: string): boolean {
    return [...this.#resolved.values()].some((resolution) => resolution.standIn === standIn);
  }

  async #resolve(wanted: readonly (readonly [string, RemoteRequest])[]): Promise<Resolution[]> {
    const { Resolvers } = await import('../../resolvers/index.ts');
    const pins = this.#settings.pins && new Map(this.#settings.pins);
    const fetched = new Map(this.#settings.fetched);
    const resolvers = (this.#resolvers ??= new Resolvers(this.#library, this.#settings, this.#report));
    return Promise.all(
      wanted.map(async ([key, request]) => {
        const pin = (pins ?? fetched).get(key);
        const resolution = await (pins || pin ? resolvers.recall(request, pin) : resolvers.resolve(request));
        this.#resolved.set(key, { ...resolution, needed: request.needed });
        return resolution;
      }),
    );
  }
}

/** Pins are stored under this, so it can't change without a migration. */
function keyOf({ resolver, params, unknown, kind, asker, needed }: RemoteRequest): string {
  const sorted = [...params].sort(([a], [b]) => (a < b ? -1 : 1));
  return hash('sha256', JSON.stringify([resolver, sorted, unknown.toSorted(), kind, asker.namespace, needed]));
}
