export type Query = Readonly<Record<string, string | undefined>>;

/** Leaves only RFC 3986's unreserved characters, as signatures need. */
function encoded(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** The URL of a key in the bucket at `base`, or with no key, of the bucket. */
export function urlOf(base: string, key: string | undefined, query: Query = {}): string {
  const names = key?.split('/') ?? [];
  // URLs resolve these, however they are escaped, so the request would reach another object or another bucket.
  if (names.includes('..') || names.includes('.')) throw new Error(`key "${key}" must not have "." or ".." in it`);
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encoded(value)}`,
  );
  return [base, ...names.map(encoded)].join('/') + (pairs.length > 0 ? `?${pairs.join('&')}` : '');
}

/** An endpoint is never quoted, since a wrong one may hold a password or a signature. */
export function parseEndpoint(endpoint: string, scheme: 'http' | 'https'): URL {
  const written = endpoint.includes('://') ? endpoint : `${scheme}://${endpoint}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) return url;
  throw new Error("the endpoint must be a server's address, with no user, password or query");
}

export function isLocalOrNumeric({ hostname }: URL): boolean {
  return /^(localhost|[\d.]+|\[.*\])$/.test(hostname);
}
