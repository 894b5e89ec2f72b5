// The Secrets, ConfigMaps, claims and accounts that a run's pods name: the cluster's own, or copies of those given as files.
import {
  ApiError,
  CLAIMS,
  CONFIG_MAPS,
  entriesOf,
  isAlreadyThere,
  SECRETS,
  SERVICE_ACCOUNTS,
  type KubeObject,
  type ObjectMeta,
} from '../../kubernetes/index.ts';
import { PlanError, type ClusterVolume, type ConfigRef } from '../../pod/index.ts';
import { CLAIM_LABEL, dnsLabel, objectName, RUN_LABEL, suffixed } from './names.ts';
import type { ClusterSetup, SuppliedKind, SuppliedObject } from './setup.ts';

export const TYPES = {
  Secret: SECRETS,
  ConfigMap: CONFIG_MAPS,
  PersistentVolumeClaim: CLAIMS,
  ServiceAccount: SERVICE_ACCOUNTS,
};

type ClaimTemplate = Extract<ClusterVolume, { claimTemplate: unknown }>['claimTemplate'];

const PLAIN_CLAIM = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

export class RunObjects {
  readonly #setup: ClusterSetup;
  readonly #signal: AbortSignal;
  readonly #names = new Map<string, Promise<string>>();

  constructor(setup: ClusterSetup, signal: AbortSignal) {
    [this.#setup, this.#signal] = [setup, signal];
  }

  /** What every object of the run has in its metadata. */
  metadata(name: string, own: Partial<Pick<ObjectMeta, 'labels' | 'annotations'>> = {}, owner = this.#setup.owner) {
    const labels = { ...own.labels, ...this.#setup.labels, [RUN_LABEL]: this.#setup.run.uid };
    return { name, labels, annotations: own.annotations, ownerReferences: owner && [owner] };
  }

  /** The keys and values of a Secret or ConfigMap, read afresh, since an earlier step may have written it. */
  async entries({ kind, name }: ConfigRef): Promise<Map<string, Buffer> | undefined> {
    const object = this.#setup.supplied?.(kind, name) ?? (await this.#find(kind, name));
    return object && entriesOf(kind, object);
  }

  /**
   * The name by which a pod finds an object. One that was supplied is copied under a name of the run's own, unless it is
   * a claim or account that the cluster has too: a copy would lack its data or its rights.
   */
  nameOf(kind: SuppliedKind, name: string): Promise<string> {
    return this.#once(`${kind}/${name}`, async () => {
      const supplied = this.#setup.supplied?.(kind, name);
      const isConfig = kind === 'Secret' || kind === 'ConfigMap';
      if (!supplied || (!isConfig && (await this.#find(kind, name)))) return name;
      return this.create(kind, name, kind === 'ServiceAccount' ? accountOf(supplied) : supplied);
    });
  }

  /** A pod would wait for ever for a claim that isn't there. */
  async existingClaim(name: string): Promise<string> {
    const actual = await this.nameOf('PersistentVolumeClaim', name);
    if (actual !== name || (await this.#find('PersistentVolumeClaim', name))) return actual;
    throw this.missing('PersistentVolumeClaim', name);
  }

  missing(kind: SuppliedKind, name: string): PlanError {
    const way = this.#setup.supplied ? '; create it there, or pass a file that defines it' : '';
    return new PlanError('config', `${kind} "${name}" was not found in namespace "${this.#setup.namespace}"${way}`);
  }

  /** Makes an object for this run alone, unless an earlier engine has. Gives its name. */
  async create(kind: SuppliedKind, stem: string, content: SuppliedObject): Promise<string> {
    const metadata = this.metadata(suffixed(stem, this.#setup.run.uid));
    await this.#tryCreate(kind, { ...content, metadata, status: undefined });
    return metadata.name;
  }

  /** The claim that the run's pods share, with upstream's name unless another run has taken that. */
  runClaim(claim: string, template: ClaimTemplate | undefined): Promise<string> {
    return this.#once(`run/${claim}`, async () => {
      const { client, namespace, run } = this.#setup;
      const labelSelector = `${RUN_LABEL}=${run.uid},${CLAIM_LABEL}=${dnsLabel(claim)}`;
      const made = async () => {
        const claims = await client.resources(CLAIMS, namespace).list({ labelSelector, signal: this.#signal });
        return claims.find(({ metadata }) => !metadata.deletionTimestamp)?.metadata.name;
      };
      const own = { ...template?.metadata, labels: { ...template?.metadata.labels, [CLAIM_LABEL]: dnsLabel(claim) } };
      const usual = objectName(template?.metadata.name ?? suffixed(claim, run.uid));
      for (const name of [usual, suffixed(usual, run.uid), suffixed(usual, String(Date.now()))]) {
        const earlier = await made();
        if (earlier !== undefined) return earlier;
        const body = { metadata: this.metadata(name, own), spec: template?.spec ?? PLAIN_CLAIM };
        if (await this.#tryCreate('PersistentVolumeClaim', body)) return name;
      }
      throw new PlanError('config', `the claim "${usual}" can't be made: its name is taken`);
    });
  }

  #once(key: string, make: () => Promise<string>): Promise<string> {
    const name = this.#names.get(key) ?? make();
    this.#names.set(key, name);
    name.catch(() => this.#names.delete(key));
    return name;
  }

  async #find(kind: SuppliedKind, name: string): Promise<KubeObject | undefined> {
    if (objectName(name) !== name) return undefined;
    const { client, namespace } = this.#setup;
    return client
      .resources(TYPES[kind], namespace)
      .find(name, { signal: this.#signal })
      .catch((error: unknown) => refused(`${kind} "${name}" can't be read`, error));
  }

  async #tryCreate(kind: SuppliedKind, body: { readonly metadata: { readonly name: string } } & SuppliedObject) {
    const { client, namespace } = this.#setup;
    try {
      await client.resources(TYPES[kind], namespace).create(body, { signal: this.#signal });
      return true;
    } catch (error) {
      return isAlreadyThere(error) ? false : refused(`${kind} "${body.metadata.name}" can't be made`, error);
    }
  }
}

/** The plan has the account's Secrets and pull secrets already, under the names that their copies have. */
function accountOf({ automountServiceAccountToken }: SuppliedObject): SuppliedObject {
  return { automountServiceAccountToken };
}

/** The cluster's no fails the pod. Its being broken, or not knowing us, halts the run. */
export function isRefusal(error: unknown): error is ApiError {
  return (
    error instanceof ApiError &&
    error.status >= 400 &&
    error.status < 500 &&
    error.status !== 401 &&
    error.status !== 429
  );
}

function refused(what: string, error: unknown): never {
  throw isRefusal(error) ? new PlanError('config', `${what}: ${error.message}`, { cause: error }) : error;
}
