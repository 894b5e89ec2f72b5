const LINGER_MS = 10_000;

interface Closable {
  close(): Promise<void>;
}

/**
 * Lets the runs of one process, which have the same settings, share what their runtime finds costly to set up. It is
 * kept a while after the last has gone, since runs that come in a stream need not overlap.
 */
export class Sharing {
  /** A scratch folder for what is shared. */
  readonly folder: string;
  readonly #onFailure: (error: unknown) => void;
  #shared: Closable | undefined;
  #users = 0;
  #timer: NodeJS.Timeout | undefined;
  #closed: Promise<unknown> = Promise.resolve();

  constructor(folder: string, onFailure: (error: unknown) => void) {
    this.folder = folder;
    this.#onFailure = onFailure;
  }

  /** Every caller must make the same kind of thing, and `leave` when done with it. */
  enter<Shared extends Closable>(make: () => Shared): Shared {
    const shared = (this.#shared ??= make()) as Shared;
    clearTimeout(this.#timer);
    this.#users++;
    return shared;
  }

  leave(): void {
    if (--this.#users === 0) this.#timer = setTimeout(() => void this.close(), LINGER_MS);
  }

  /** For when no run is using it. */
  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#closed = Promise.all([this.#closed, this.#shared?.close().catch(this.#onFailure)]);
    this.#shared = undefined;
    await this.#closed;
  }
}
