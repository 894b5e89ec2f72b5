import type { Origin, Remark, RemoteAnswer, RemoteRequest } from '../dialect/index.ts';
import { didYouMean, type Library, type Report, type Resource } from '../manifests/index.ts';
import { takingTurns } from '../system/index.ts';
import { bundles } from './bundles.ts';
import { cluster } from './cluster.ts';
import { configOf, type Context } from './context.ts';
import { definitionIn, isOfKind, wrongKind, type Pin } from './definition.ts';
import { CACHE_MODES, obtain, standInHint, type Obtained, type Wanted } from './download.ts';
import { ResolverFault } from './fault.ts';
import { Clones } from './git/clones.ts';
import { git } from './git/index.ts';
import { http } from './http.ts';
import { hub } from './hub/index.ts';
import { Params } from './params.ts';
import type { Resolver } from './resolver.ts';
import type { ResolverSettings } from './settings.ts';
import { fileOf, readStandIn, standInFor } from './stand-in.ts';
import { withoutCredentials } from './web.ts';

const RESOLVERS = new Map<string, Resolver>(Object.entries({ git, http, bundles, hub, cluster }));
/** A fetched definition can refer to more, without end. */
const MAX_DOWNLOADS = 1000;
const AT_ONCE = 8;

export interface Resolution extends RemoteAnswer {
  /** The text, unless it is among the user's own files. */
  readonly pin?: Pin;
  /** The rule that supplied it. */
  readonly standIn?: string;
}

/** Answers the requests of one command. Faults inside a fetched file go to `report`, and the rest into the answer. */
export class Resolvers {
  readonly #library: Library;
  readonly #settings: ResolverSettings;
  readonly #report: Report;
  readonly #clones = new Clones();
  /** By identity, so that a command sees one version of each. */
  readonly #downloads = new Map<string, Promise<Obtained>>();
  readonly #inTurn = takingTurns(AT_ONCE);

  constructor(library: Library, settings: ResolverSettings, report: Report) {
    this.#library = library;
    this.#settings = settings;
    this.#report = report;
  }

  async resolve(request: RemoteRequest): Promise<Resolution> {
    const resolver = RESOLVERS.get(request.resolver);
    const [library, settings, { asker }] = [this.#library, this.#settings, request];
    const config = configOf(resolver?.configMap ?? '', library, asker, this.#report);
    const context = { settings, config, library, asker, clones: this.#clones };
    const address = resolver?.address(new Params(request.resolver, request.params), context) ?? customAddress(request);
    const standIn = standInFor(address, settings.standIns);
    const isWanted = request.needed || settings.fetch === true;
    const resolution = await (
      standIn === undefined
        ? this.#fromResolver(request, resolver, address, context, isWanted)
        : this.#fromStandIn(request, standIn, address, isWanted)
    ).catch((error: unknown): Resolution => {
      if (!(error instanceof ResolverFault)) throw error;
      const { code = 'unfetched-definition', param, hint } = error.details;
      // A cluster accepts any reference, and its own settings or objects may make up for what is missing here.
      const severity = request.needed || (isWanted && code !== 'missing-definition') ? 'error' : 'warning';
      return { remarks: [{ severity, code, param, message: error.message, hint }] };
    });
    return {
      ...resolution,
      standIn,
      remarks: [...strayParams(request, resolver), ...writtenLogins(request), ...resolution.remarks],
    };
  }

  /** For a run that is resumed: what it started with, and nothing from outside. */
  async recall(request: RemoteRequest, pin: Pin | undefined): Promise<Resolution> {
    if (pin) return this.#fromPin(request, pin, []);
    return request.resolver === 'cluster' || !request.needed
      ? this.resolve(request)
      : { remarks: [{ severity: 'error', code: 'unfetched-definition', message: 'the run did not start with this' }] };
  }

  /** Waits for what is under way, and deletes its scratch files. */
  async release(): Promise<void> {
    await Promise.allSettled(this.#downloads.values());
    await this.#clones.release();
  }

  async #fromResolver(
    request: RemoteRequest,
    resolver: Resolver | undefined,
    address: string,
    context: Context,
    isWanted: boolean,
  ): Promise<Resolution> {
    if (!resolver || request.unknown.length > 0) return { remarks: isWanted ? [unresolvable(request, address)] : [] };
    const params = new Params(request.resolver, request.params);
    const cacheMode = params.oneOf('cache', CACHE_MODES, context.config('default-cache-mode') ?? 'auto');
    const plan = resolver.plan(params, context);
    if ('resource' in plan) {
      if (!isOfKind(plan.resource, request.kind)) throw wrongKind(address, plan.resource, request.kind);
      return { found: foundFor(request, plan.resource, plan.origin), remarks: [] };
    }
    if (!isWanted) return { remarks: [] };
    const wanted = { ...plan, identity: [request.resolver, ...plan.identity], address, cacheMode };
    const { pin, remarks } = await this.#obtain(wanted, context);
    return this.#fromPin(request, pin, remarks);
  }

  async #fromStandIn(request: RemoteRequest, standIn: string, address: string, isWanted: boolean): Promise<Resolution> {
    const file = fileOf(standIn, request);
    if (file === undefined) return { remarks: isWanted ? [unresolvable(request, address)] : [] };
    const pin = await readStandIn(file);
    const told: Remark = { severity: 'notice', code: 'stand-in', message: `${file} stands in for ${address}` };
    return this.#fromPin(request, pin, isWanted ? [told] : []);
  }

  #fromPin(request: RemoteRequest, pin: Pin, remarks: readonly Remark[]): Resolution {
    const resource = definitionIn(pin, request, this.#report);
    return { found: resource && foundFor(request, resource, pin.origin), pin, remarks };
  }

  #obtain(wanted: Wanted, context: Context): Promise<Obtained> {
    const key = JSON.stringify(wanted.identity);
    const known = this.#downloads.get(key);
    if (known) return known;
    if (this.#downloads.size >= MAX_DOWNLOADS)
      throw new ResolverFault(`there are more than ${MAX_DOWNLOADS} remote definitions`);
    const obtaining = this.#inTurn(() => obtain(wanted, context));
    this.#downloads.set(key, obtaining);
    return obtaining;
  }
}

/** Whatever it refers to by name is looked for where the run is, and not where it was kept. */
function foundFor({ asker }: RemoteRequest, resource: Resource, origin: Origin): RemoteAnswer['found'] {
  return { resource: { ...resource, namespace: asker.namespace }, origin };
}

function customAddress({ resolver, params }: RemoteRequest): string {
  return `${resolver}:${[...params].map(([name, value]) => `${name}=${withoutCredentials(value)}`).join(',')}`;
}

function unresolvable({ resolver, unknown: [param], needed }: RemoteRequest, address: string): Remark {
  if (!RESOLVERS.has(resolver)) {
    const near = didYouMean(resolver, RESOLVERS.keys());
    const hint = near?.startsWith('did you mean') ? near : standInHint(address);
    const message = `the "${resolver}" resolver is not one of Tekton's own, so it can't run here`;
    return { severity: needed ? 'error' : 'warning', code: 'unsupported', message, hint };
  }
  const code = 'unfetched-definition';
  if (!needed) return { severity: 'notice', code, param, message: `only a run can tell what ${address} is` };
  const message = `"${param}" is known only once the run is under way, but remote definitions are fetched before it`;
  return { severity: 'error', code, param, message, hint: `give it a param's value, or else ${standInHint(address)}` };
}

function strayParams({ resolver: name, params }: RemoteRequest, resolver: Resolver | undefined): Remark[] {
  return [...params.keys()]
    .filter((param) => resolver && !resolver.params.includes(param))
    .map((param) => ({
      severity: 'warning',
      code: 'unknown-name',
      param,
      message: `the ${name} resolver has no param "${param}", so this has no effect`,
      hint: didYouMean(param, resolver?.params ?? []),
    }));
}

/** A run's files and params are stored as they are, so that it can be resumed. */
function writtenLogins({ params, needed }: RemoteRequest): Remark[] {
  return [...params]
    .filter(([, value]) => needed && /^https?:\/\//i.test(value) && withoutCredentials(value) !== value)
    .map(([param]) => ({
      severity: 'warning',
      code: 'login-in-url',
      param,
      message: `the URL in "${param}" seems to hold a login, which the run's history will keep`,
      hint: 'name a Secret instead, with "gitToken", "token" or "http-password-secret"',
    }));
}
