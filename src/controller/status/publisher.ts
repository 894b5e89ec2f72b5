import type { Dialect, RunIdentity } from '../../dialect/index.ts';
import type { History } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { pause } from '../../system/index.ts';
import { UNSETTLED } from '../names.ts';
import type { ChildRuns } from './children.ts';
import type { ObjectWriter } from './writer.ts';

const LEAST_REST_MS = 500;
const LONGEST_REST_MS = 15_000;
/** A status costs more as the run grows, so it gets a share of the time and not a fixed rate. */
const REST_PER_WORK = 9;

interface Subject {
  readonly dialect: Dialect;
  readonly identity: RunIdentity;
  readonly writer: ObjectWriter;
  readonly children: ChildRuns;
  onError(error: unknown): void;
}

/** Keeps a run's status in step with its history, off the path between one step and the next. */
export class Publisher {
  readonly #subject: Subject;
  readonly #closing = new AbortController();
  #behind: History | undefined;
  #writing: Promise<void> | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** Call after each commit. */
  refresh(history: History): void {
    this.#behind = history;
    this.#writing ??= this.#catchUp();
  }

  /** Waits for a write that is under way, and starts no other. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#writing;
  }

  /** Shows a run's end, which must have been committed. Its parts come first, so whoever sees the end can read them. */
  async finish(history: History): Promise<JsonObject> {
    const { dialect, identity, children } = this.#subject;
    await this.close();
    await children.flush(history);
    const resource = dialect.status(identity, history);
    await this.#write(resource);
    return resource;
  }

  async #catchUp(): Promise<void> {
    const { dialect, identity, children } = this.#subject;
    const { signal } = this.#closing;
    // What the commit lets start goes first.
    await pause(1, signal);
    for (let history = this.#behind; history && !history.root?.outcome && !signal.aborted; history = this.#behind) {
      this.#behind = undefined;
      let restMs: number;
      try {
        await children.flush(history);
        if (history.root?.outcome) break;
        const startedAt = performance.now();
        await this.#write(dialect.status(identity, history));
        restMs = (performance.now() - startedAt) * REST_PER_WORK;
      } catch (error) {
        this.#subject.onError(error);
        this.#behind = history;
        restMs = 3000;
      }
      await pause(Math.min(Math.max(restMs, LEAST_REST_MS), LONGEST_REST_MS), signal);
    }
    this.#writing = undefined;
  }

  async #write(resource: JsonObject): Promise<void> {
    const { writer, identity } = this.#subject;
    const { labels, annotations } = resource.metadata as Partial<Record<'labels' | 'annotations', JsonObject>>;
    await writer.offerMetadata({ labels, annotations: { ...annotations, [UNSETTLED]: identity.uid } });
    await writer.setStatus(resource.status as JsonObject);
  }
}
