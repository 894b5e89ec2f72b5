// Keeps what is done on someone else's behalf away from addresses that only this process should reach.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { LookupAddress } from 'node:dns';

/** Says why an IP address is out of bounds, if it is. */
export type Fence = (address: string) => string | undefined;

const current = new AsyncLocalStorage<Fence>();

/** Every connection that `work` opens with `connectDirectly` obeys the fence, redirects included. */
export function withinFence<T>(fence: Fence, work: () => T): T {
  return current.run(fence, work);
}

export function isFenced(): boolean {
  return current.getStore() !== undefined;
}

/** Within a fence, the addresses of a host, or an error if any is out of bounds. Connect to these, and not to the name. */
export async function fencedAddresses(host: string): Promise<LookupAddress[] | undefined> {
  const fence = current.getStore();
  if (!fence) return undefined;
  const addresses = await (await import('node:dns/promises')).lookup(host, { all: true });
  for (const { address } of addresses) {
    const why = fence(address);
    if (why !== undefined) throw new Error(`${host === address ? host : `${host} (${address})`} ${why}`);
  }
  return addresses;
}
