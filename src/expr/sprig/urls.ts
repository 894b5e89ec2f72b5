import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { Dict, typeNameOf } from '../value.ts';
import { formatUrl, hostnameOf, parseUrl } from './url-syntax.ts';

function partOf(parts: Dict, key: string): string {
  const part = parts.get(key);
  if (part === undefined || typeof part === 'string') return part ?? '';
  throw new ValueError(`"${key}" must be of type string, not ${typeNameOf(part)}`);
}

export const urlFunctions = [
  defineFunction({
    name: 'urlParse',
    params: ['url: string'],
    returns: 'map',
    summary: 'Splits a URL into `scheme`, `userinfo`, `host`, `hostname`, `path`, `query`, `fragment` and `opaque`.',
    example: ["sprig.urlParse('https://example.com:8443/api').hostname", 'example.com'],
    run(url) {
      const parts = parseUrl(url);
      return new Dict(Object.entries({ ...parts, hostname: hostnameOf(parts.host) }));
    },
  }),
  defineFunction({
    name: 'urlJoin',
    params: ['parts: map'],
    returns: 'string',
    summary: 'Builds a URL from the keys of `urlParse`, except `hostname`. The query must be encoded already.',
    example: ["sprig.urlJoin({scheme: 's3', host: 'logs', path: 'run 1'})", 's3://logs/run%201'],
    run: (parts) =>
      formatUrl({
        scheme: partOf(parts, 'scheme'),
        opaque: partOf(parts, 'opaque'),
        userinfo: partOf(parts, 'userinfo'),
        host: partOf(parts, 'host'),
        path: partOf(parts, 'path'),
        query: partOf(parts, 'query'),
        fragment: partOf(parts, 'fragment'),
      }),
  }),
  defineFunction({
    name: 'getHostByName',
    params: ['name: string'],
    returns: 'string',
    summary: "Always refused: an expression does not reach the network, and the engine's DNS is not a step's.",
    example: ["sprig.getHostByName('db.internal')", 'not available'],
    refused: true,
    run() {
      throw new ValueError(
        "not available: an expression does not reach the network, and the engine's DNS is not a step's",
        'pass the name to the step, or look it up in one with `getent hosts`',
      );
    },
  }),
];
