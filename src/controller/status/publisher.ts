import type { Dialect, RunIdentity } from '../../dialect/index.ts';
import { suspendedNodes } from '../../engine/approvals.ts';
import type { History } from '../../kernel/index.ts';
import { isConflict } from '../../kubernetes/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { pause } from '../../system/index.ts';
import { UNSETTLED } from '../names.ts';
import type { ChildRuns } from './children.ts';
import type { ObjectWriter } from './writer.ts';

const LEAST_REST_MS = 500;
const LONGEST_REST_MS = 15_000;
const REST_AFTER_CONFLICT_MS = 50;
const REST_AFTER_ERROR_MS = 3000;
/** A status costs more as the run grows, so it gets a share of the time and not a fixed rate. */
const REST_PER_WORK = 9;

interface Subject {
  readonly dialect: Dialect;
  readonly identity: RunIdentity;
  readonly writer: ObjectWriter;
  readonly children: ChildRuns;
  /** Reads the run's object and acts on what it asks for. Gives the version that was read. */
  hearRequests(): Promise<string | undefined>;
  onError(error: unknown): void;
}

interface Progress {
  /** It runs ahead of the journal. */
  readonly history: History;
  committed(): Promise<boolean>;
}

/** Keeps a run's status in step with its history, off the path between one step and the next. */
export class Publisher {
  readonly #subject: Subject;
  readonly #closing = new AbortController();
  #behind: Progress | undefined;
  #writing: Promise<void> | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** Call after each commit. */
  refresh(progress: Progress): void {
    this.#behind = progress;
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
    const { signal } = this.#closing;
    // What the commit lets start goes first.
    await pause(1, signal);
    for (let next = this.#behind; next && !next.history.root?.outcome && !signal.aborted; next = this.#behind) {
      this.#behind = undefined;
      let restMs: number;
      try {
        restMs = Math.max((await this.#show(next)) * REST_PER_WORK, LEAST_REST_MS);
      } catch (error) {
        if (!isConflict(error)) this.#subject.onError(error);
        this.#behind = next;
        restMs = isConflict(error) ? REST_AFTER_CONFLICT_MS : REST_AFTER_ERROR_MS;
      }
      await pause(Math.min(restMs, LONGEST_REST_MS), signal);
    }
    this.#writing = undefined;
  }

  /** Gives how long the status took to make and write. */
  async #show(progress: Progress): Promise<number> {
    const { dialect, identity, children } = this.#subject;
    const { history } = progress;
    await children.flush(history);
    // A node is released by an edit to the status, which must not be overwritten before it has been heard.
    const version = suspendedNodes(history).length > 0 ? await this.#subject.hearRequests() : undefined;
    if (history.root?.outcome) return 0;
    const startedAt = performance.now();
    const resource = dialect.status(identity, history);
    const makingMs = performance.now() - startedAt;
    // Whoever sees something in the status may act on it through the journal.
    if (!(await progress.committed())) return 0;
    const writingAt = performance.now();
    await this.#write(resource, version);
    return makingMs + performance.now() - writingAt;
  }

  async #write(resource: JsonObject, version?: string): Promise<void> {
    const { writer, identity } = this.#subject;
    const { labels, annotations } = resource.metadata as Partial<Record<'labels' | 'annotations', JsonObject>>;
    await writer.offerMetadata({ labels, annotations: { ...annotations, [UNSETTLED]: identity.uid } });
    await writer.setStatus(resource.status as JsonObject, version);
  }
}
