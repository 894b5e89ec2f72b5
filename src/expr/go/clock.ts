let source: { now(): number } = Date;

/** What `now()` and its kin read. */
export const currentTimeMs = (): number => source.now();

/** Has every expression in this process read another clock during `work`, so only one such work may run at a time. */
export async function withTimeFrom<T>(clock: { now(): number }, work: () => Promise<T>): Promise<T> {
  source = clock;
  try {
    return await work();
  } finally {
    source = Date;
  }
}
