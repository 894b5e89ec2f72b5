// All that a link should bring back lives in the address.
import { useMemo, useSyncExternalStore } from 'react';
import { withQuery, type Query } from './api.ts';

export function useRoute(): { readonly parts: readonly string[]; readonly query: Query } {
  const address = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => {
    const { pathname, searchParams } = new URL(address);
    return { parts: pathname.split('/').filter(Boolean), query: Object.fromEntries(searchParams) };
  }, [address]);
}

function subscribe(onChange: () => void): () => void {
  addEventListener('popstate', onChange);
  return () => removeEventListener('popstate', onChange);
}

export function navigate(address: string, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', address);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Changes part of the query, without a new entry for the back button. */
export function amendQuery(change: Query): void {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  navigate(withQuery(location.pathname, { ...query, ...change }), 'replaceState');
}

export function runAddress(uid: string): string {
  return `/runs/${encodeURIComponent(uid)}`;
}
