import { hash } from 'node:crypto';
import { basicAuthorization } from '../http/index.ts';
import { readSecret } from './context.ts';
import { invalidParam, ResolverFault } from './fault.ts';
import type { Resolver } from './resolver.ts';
import { checkWebUrl, getBytes, originOfContent, withoutCredentials } from './web.ts';

const DIGEST = /^(?:sha256:[\da-f]{64}|sha512:[\da-f]{128})$/;
const SECRET = 'http-password-secret';

export const http: Resolver = {
  configMap: 'http-resolver-config',
  params: ['url', 'digest', 'http-username', SECRET, 'http-password-secret-key', 'cache'],
  address: (params) => withoutCredentials(params.get('url') ?? 'http:'),
  plan(params, context) {
    const url = checkWebUrl(params.require('url'), 'url');
    const digest = params.get('digest')?.toLowerCase();
    if (digest !== undefined && !DIGEST.test(digest)) {
      throw invalidParam('digest', 'must be "sha256:" and 64 hexadecimal digits, or "sha512:" and 128');
    }
    const login = (params.get('http-username') ?? params.get(SECRET)) && {
      username: params.require('http-username'),
      secret: {
        name: params.require(SECRET),
        key: params.get('http-password-secret-key') ?? 'password',
        param: SECRET,
      },
    };
    return {
      identity: [url, digest],
      immutable: digest !== undefined,
      async fetch(signal) {
        const value = login && basicAuthorization(login.username, readSecret(login.secret, context));
        const bytes = await getBytes(url, value ? [{ name: 'authorization', value }] : [], signal);
        if (digest !== undefined) verify(bytes, digest);
        return { bytes, origin: originOfContent(url, bytes) };
      },
    };
  },
};

function verify(bytes: Buffer, expected: string): void {
  const algorithm = expected.slice(0, expected.indexOf(':'));
  const actual = `${algorithm}:${hash(algorithm, bytes)}`;
  if (actual === expected) return;
  const hint = 'the file has changed; look at it before you update "digest"';
  throw new ResolverFault(`its digest is ${actual}`, { param: 'digest', hint });
}
