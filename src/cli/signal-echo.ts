const ECHO_MS = 100;

/** Passes over a signal that comes hard upon the last: a launcher such as npm repeats the terminal's Ctrl-C. */
export function withoutEchoes(onSignal: () => void): () => void {
  let lastAt = -Infinity;
  return () => {
    if (performance.now() - lastAt < ECHO_MS) return;
    lastAt = performance.now();
    onSignal();
  };
}
