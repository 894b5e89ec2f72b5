import { posix } from 'node:path';
import { defineFunction } from '../function.ts';
import { withAliases } from './aliases.ts';

function clean(path: string): string {
  const normal = posix.normalize(path);
  return normal.length > 1 && normal.endsWith('/') ? normal.slice(0, -1) : normal;
}

// The `os` names follow the rules of the controller's system. That is Linux for Argo, and so it is here on every system.
export const pathFunctions = [
  ...withAliases(
    defineFunction({
      name: 'base',
      params: ['path: string'],
      returns: 'string',
      summary: 'The last element of a path.',
      example: ["sprig.base('/data/sales.csv')", 'sales.csv'],
      run: (path) => (path === '' ? '.' : posix.basename(path) || '/'),
    }),
    'osBase',
  ),
  ...withAliases(
    defineFunction({
      name: 'dir',
      params: ['path: string'],
      returns: 'string',
      summary: "All before the last slash, cleaned as by `clean`, which also halves a URL's `//`.",
      example: ["sprig.dir('/data/sales.csv')", '/data'],
      run: (path) => clean(path.slice(0, path.lastIndexOf('/') + 1)),
    }),
    'osDir',
  ),
  ...withAliases(
    defineFunction({
      name: 'ext',
      params: ['path: string'],
      returns: 'string',
      summary: 'The last element from its last dot on.',
      example: ["sprig.ext('/data/sales.csv')", '.csv'],
      run: (path) => (path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : ''),
    }),
    'osExt',
  ),
  ...withAliases(
    defineFunction({
      name: 'clean',
      params: ['path: string'],
      returns: 'string',
      summary: 'Resolves `.` and `..`, and drops doubled and trailing slashes.',
      example: ["sprig.clean('/data//in/../out/')", '/data/out'],
      run: clean,
    }),
    'osClean',
  ),
  ...withAliases(
    defineFunction({
      name: 'isAbs',
      params: ['path: string'],
      returns: 'bool',
      summary: 'Whether the path starts with a slash.',
      example: ["sprig.isAbs('data')", 'false'],
      run: (path) => path.startsWith('/'),
    }),
    'osIsAbs',
  ),
];
