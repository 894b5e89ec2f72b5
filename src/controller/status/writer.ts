import { hash } from 'node:crypto';
import { ApiError, type KubeObject, type Resources } from '../../kubernetes/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { ControlledKind, RunObject } from '../kinds/kind.ts';
import type { Term } from '../settings.ts';
import { recordEvent } from './events.ts';
import { fitStatus, OBJECT_BYTES, sizeOf } from './fit.ts';

const LEAST_ROOM = 64 * 1024;

/** Null removes an entry. */
type Entries = Readonly<Record<string, unknown>> | undefined;

/** Writes to one run's object, and never to another that has taken its name. It sends nothing that is already so. */
export class ObjectWriter {
  /** Without its spec and status. */
  readonly object: KubeObject;
  readonly #term: Term;
  readonly #kind: ControlledKind;
  readonly #resources: Resources<RunObject>;
  readonly #room: number;
  readonly #written: Record<'labels' | 'annotations', Map<string, unknown>>;
  #statusHash: string;
  #lastReason: string | undefined;

  constructor(term: Term, kind: ControlledKind, { apiVersion, metadata, spec, status }: RunObject) {
    const { name, namespace, uid, resourceVersion, creationTimestamp, labels = {}, annotations = {} } = metadata;
    this.object = {
      apiVersion,
      kind: kind.kind,
      metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    };
    this.#term = term;
    this.#kind = kind;
    this.#resources = term.client.resources(kind.type, namespace);
    this.#room = Math.max(LEAST_ROOM, OBJECT_BYTES - sizeOf({ spec, labels, annotations }));
    this.#written = { labels: new Map(Object.entries(labels)), annotations: new Map(Object.entries(annotations)) };
    this.#statusHash = hash('sha1', JSON.stringify(status ?? {}));
    this.#lastReason =
      status && kind.standingOf({ ...this.object, status }).hasBegun ? kind.eventOf(status)?.reason : undefined;
  }

  async setMetadata(wanted: { readonly labels?: Entries; readonly annotations?: Entries }): Promise<void> {
    const changesTo = (field: 'labels' | 'annotations') =>
      Object.entries(wanted[field] ?? {}).filter(([key, value]) => (this.#written[field].get(key) ?? null) !== value);
    const [labels, annotations] = [changesTo('labels'), changesTo('annotations')];
    if (labels.length + annotations.length === 0) return;
    await this.patch({
      metadata: { labels: Object.fromEntries(labels), annotations: Object.fromEntries(annotations) },
    });
    for (const [key, value] of labels) this.#written.labels.set(key, value);
    for (const [key, value] of annotations) this.#written.annotations.set(key, value);
  }

  /** The labels and annotations of a run's own making may be ones that Kubernetes refuses, which mustn't hold it up. */
  async offerMetadata(wanted: { readonly labels?: Entries; readonly annotations?: Entries }): Promise<void> {
    await this.setMetadata(wanted).catch(async (error: unknown) => {
      if (!isInvalid(error)) throw error;
      for (const field of ['labels', 'annotations'] as const) {
        for (const [key, value] of Object.entries(wanted[field] ?? {})) {
          await this.setMetadata({ [field]: { [key]: value } }).catch((refusal: unknown) => {
            if (!isInvalid(refusal)) throw refusal;
            this.#written[field].set(key, value);
            this.warn('InvalidMetadata', refusal.message);
          });
        }
      }
    });
  }

  /** Given a version, it fails with a conflict if the object has changed since. */
  async setStatus(whole: JsonObject, version?: string): Promise<void> {
    const status = await fitStatus(this.#kind, whole, this.#room);
    const statusHash = hash('sha1', JSON.stringify(status));
    if (statusHash === this.#statusHash) return;
    const { name, uid } = this.object.metadata;
    const operations = [
      { op: 'test', path: '/metadata/uid', value: uid },
      ...(version === undefined ? [] : [{ op: 'replace', path: '/metadata/resourceVersion', value: version }]),
      { op: 'add', path: '/status', value: status },
    ];
    const { signal } = this.#term;
    const subresource = this.#kind.statusSubresource;
    await this.#resources.patch(name, operations, { type: 'json', repeatable: true, subresource, signal });
    this.#statusHash = statusHash;
    const event = this.#kind.eventOf(status);
    if (event && event.reason !== this.#lastReason) recordEvent(this.#term, this.object, event);
    this.#lastReason = event?.reason;
  }

  /** A list can only be patched whole, so this fails if someone else changes the object meanwhile. */
  async setFinalizer(finalizer: string, isWanted: boolean): Promise<void> {
    const { name, uid } = this.object.metadata;
    const current = (await this.#resources.find(name, { signal: this.#term.signal }))?.metadata;
    if (current?.uid !== uid || (current.finalizers?.includes(finalizer) ?? false) === isWanted) return;
    const others = current.finalizers?.filter((each) => each !== finalizer) ?? [];
    const finalizers = isWanted ? [...others, finalizer] : others;
    await this.patch({ metadata: { finalizers, resourceVersion: current.resourceVersion } });
  }

  async patch(changes: { readonly metadata?: object; readonly spec?: object }): Promise<RunObject> {
    const { name, uid } = this.object.metadata;
    return this.#resources.patch(
      name,
      { ...changes, metadata: { ...changes.metadata, uid } },
      { signal: this.#term.signal },
    );
  }

  warn(reason: string, message: string): void {
    recordEvent(this.#term, this.object, { type: 'Warning', reason, message });
  }
}

export function isInvalid(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status === 422;
}
