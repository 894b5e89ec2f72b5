/** A ring with one link for each listener, and one for the signal. */
class Link {
  listener: (() => void) | undefined;
  before: Link = this;
  after: Link = this;

  add(listener: () => void): Link {
    const link = new Link();
    link.listener = listener;
    [link.before, link.after] = [this.before, this];
    this.before = this.before.after = link;
    return link;
  }

  remove(): void {
    this.before.after = this.after;
    this.after.before = this.before;
    this.before = this.after = this;
    this.listener = undefined;
  }
}

const rings = new WeakMap<AbortSignal, Link>();

/**
 * Calls `listener` when the signal is aborted, at once if it already is, and returns how to stop listening.
 * Node searches a signal's listeners on every add and remove, which is quadratic over a wide graph. A `Set` would
 * keep those that left alive in its old tables until the next full collection, and with them all that their pods held.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) {
    listener();
    return () => undefined;
  }
  const link = (rings.get(signal) ?? listenTo(signal)).add(listener);
  return () => link.remove();
}

function listenTo(signal: AbortSignal): Link {
  const ring = new Link();
  rings.set(signal, ring);
  const tellAll = (): void => {
    while (ring.after !== ring) {
      const { listener } = ring.after;
      ring.after.remove();
      listener?.();
    }
  };
  signal.addEventListener('abort', tellAll, { once: true });
  return ring;
}

/** Stops waiting, but lets the work go on for others who share it. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(signal.reason));
    void work.then(resolve, reject).finally(stopListening);
  });
}
