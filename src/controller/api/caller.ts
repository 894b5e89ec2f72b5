import { bearer } from '../../kubernetes/config.ts';
import { ApiError, type KubeClient, type KubeObject, type Resources } from '../../kubernetes/index.ts';
import { isNamespaceName } from '../../manifests/index.ts';
import { groupOf, isNamespaced, KINDS, type DefinitionKind, type RunKind } from '../../server/kinds.ts';
import { Refusal } from '../../server/refusal.ts';
import type { ControllerSettings } from '../settings.ts';
import type { Directory } from './directory.ts';
import { refuse } from './refusals.ts';
import { RUN_KIND_NAMES } from './summaries.ts';

type Kind = RunKind | DefinitionKind;

interface Access {
  readonly verb: string;
  readonly group?: string;
  readonly resource: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
}

/** Whoever holds one Kubernetes token. */
export class Caller {
  readonly identity: { readonly subject: string; readonly groups?: readonly string[] };
  readonly client: KubeClient;
  /** Has the controller's rights, so what it reads is shown only to a caller who has read the run itself. */
  readonly controller: KubeClient;
  readonly settings: ControllerSettings;
  readonly directory: Directory;
  readonly #places = new Map<Kind, readonly (string | undefined)[]>();

  private constructor(parts: Pick<Caller, 'identity' | 'client' | 'controller' | 'settings' | 'directory'>) {
    this.identity = parts.identity;
    this.client = parts.client;
    this.controller = parts.controller;
    this.settings = parts.settings;
    this.directory = parts.directory;
  }

  /** Gives undefined if the cluster doesn't know the token. */
  static async withToken(token: string, controller: KubeClient, settings: ControllerSettings, directory: Directory) {
    if (!/^[!-~]+$/.test(token)) return undefined;
    const client = controller.as(async () => ({ headers: bearer(token) }));
    const review = await client
      .request<{ status: { userInfo: { username: string; groups?: string[] } } }>({
        method: 'POST',
        path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
        body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
      })
      .catch((error: unknown) => (error instanceof ApiError && error.status === 401 ? undefined : refuse(error)));
    const { username: subject, groups } = review?.status.userInfo ?? {};
    if (subject === undefined || subject === 'system:anonymous') return undefined;
    return new Caller({ identity: { subject, groups }, client, controller, settings, directory });
  }

  /** With no namespace, the objects of all. */
  objects<T extends KubeObject>(
    kind: Kind,
    namespace: string | undefined,
    apiVersion: string = KINDS[kind].apiVersion,
  ): Resources<T> {
    const place = isNamespaced(kind) ? namespace : undefined;
    if (place !== undefined) this.requireServed(place);
    return this.client.resources<T>({ ...KINDS[kind], apiVersion }, place);
  }

  requireServed(namespace: string): void {
    const { namespaces } = this.settings;
    if (!isNamespaceName(namespace)) throw new Refusal('invalid', `"${namespace}" is not the name of a namespace`);
    if (namespaces.length > 0 && !namespaces.includes(namespace))
      throw new Refusal('forbidden', `this controller does not serve the namespace "${namespace}"`);
  }

  async may(resourceAttributes: Access): Promise<boolean> {
    const { status } = await this.client
      .request<{ status: { allowed: boolean } }>({
        method: 'POST',
        path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
        body: { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectAccessReview', spec: { resourceAttributes } },
      })
      .catch(refuse);
    return status.allowed;
  }

  mayOn(verb: string, kind: Kind, namespace: string | undefined, name?: string): Promise<boolean> {
    return this.may({ verb, group: groupOf(kind), resource: KINDS[kind].plural, namespace, name });
  }

  /** Where to look for a kind: the namespace that was asked for, or else all that the caller may list it in. */
  async placesOf(kind: Kind, namespace: string | undefined): Promise<readonly (string | undefined)[]> {
    if (!isNamespaced(kind)) return [undefined];
    if (namespace) return [namespace];
    const places = this.#places.get(kind) ?? (await this.#search(kind));
    this.#places.set(kind, places);
    return places;
  }

  /** Those in which the caller may list some kind of run. */
  async namespaces(): Promise<string[]> {
    const places = (await Promise.all(RUN_KIND_NAMES.map((kind) => this.placesOf(kind, undefined)))).flat();
    const names = places.includes(undefined) ? await this.#candidates() : places;
    return [...new Set(names.filter((name) => name !== undefined))].sort();
  }

  async #search(kind: Kind): Promise<(string | undefined)[]> {
    if (this.settings.namespaces.length === 0 && (await this.mayOn('list', kind, undefined))) return [undefined];
    const [left, found] = [await this.#candidates(), new Array<string>()];
    const ask = async () => {
      for (let name = left.pop(); name; name = left.pop()) if (await this.mayOn('list', kind, name)) found.push(name);
    };
    await Promise.all(Array.from({ length: 8 }, ask));
    return found.sort();
  }

  /** Kubernetes has no way to ask where one has rights, and few may list namespaces. */
  async #candidates(): Promise<string[]> {
    if (this.settings.namespaces.length > 0) return [...this.settings.namespaces];
    const own = /^system:serviceaccount:([^:]+):/.exec(this.identity.subject)?.slice(1) ?? [];
    return [...new Set([...own, ...(await this.directory.namespaces())])];
  }
}
