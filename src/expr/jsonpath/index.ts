// Owns Argo's `jsonpath` function. Its dialect is older than RFC 9535, and gives one value where a path names one.
import { remember } from '../cache.ts';
import { ValueError } from '../errors.ts';
import { defineFunction, type FunctionDefinition } from '../function.ts';
import { readJson } from '../go/json-read.ts';
import { excerpt } from '../go/strings.ts';
import { follow } from './follow.ts';
import { Miss } from './members.ts';
import { parsePath } from './parser.ts';

const pathOf = remember(256, parsePath);

export const jsonpathFunctions: readonly FunctionDefinition[] = [
  defineFunction({
    name: 'jsonpath',
    params: ['json: string', 'path: string'],
    returns: 'any',
    summary:
      'Picks values out of JSON text. A missing key or index fails. Wildcards, slices, unions, filters and `..` give a list, and pass over what is missing.',
    example: [`jsonpath('[{"id": 1, "ok": true}, {"id": 2}]', '$[?(@.ok)].id')`, '[1]'],
    run(json, source) {
      const path = pathOf(source);
      const root = readJson(json);
      const found = follow(path, root, root);
      if (!(found instanceof Miss)) return found;
      throw new ValueError(
        `the path ${excerpt(source)} ${found.reason}`,
        'for a value that may be absent, write fromJSON(…)?.key ?? fallback',
      );
    },
  }),
];
