import { posix } from 'node:path';

/** What a browser needs to show a report or a log straight from a bucket. */
const TYPES = new Map([
  ['.css', 'text/css'],
  ['.csv', 'text/csv'],
  ['.gif', 'image/gif'],
  ['.gz', 'application/gzip'],
  ['.htm', 'text/html'],
  ['.html', 'text/html'],
  ['.jpeg', 'image/jpeg'],
  ['.jpg', 'image/jpeg'],
  ['.js', 'text/javascript'],
  ['.json', 'application/json'],
  ['.log', 'text/plain'],
  ['.pdf', 'application/pdf'],
  ['.png', 'image/png'],
  ['.svg', 'image/svg+xml'],
  ['.tgz', 'application/gzip'],
  ['.txt', 'text/plain'],
  ['.xml', 'text/xml'],
  ['.zip', 'application/zip'],
]);

export function contentTypeOf(key: string): string {
  return TYPES.get(posix.extname(key).toLowerCase()) ?? 'application/octet-stream';
}
