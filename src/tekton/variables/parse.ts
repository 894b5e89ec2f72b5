import { perObject } from '../../dialect/index.ts';
import type { Span, Text } from '../../manifests/index.ts';
import type { Reference } from './value.ts';

/** What a reference of Tekton's starts with. */
export const ROOTS = [
  'params',
  'tasks',
  'finally',
  'context',
  'workspaces',
  'results',
  'steps',
  'step',
  'artifacts',
  'credentials',
  'resources',
  'inputs.params',
  'inputs.resources',
  'outputs.resources',
];
const ROOT = ROOTS.join('|').replaceAll('.', '\\.');
// A name may itself hold a reference, as in `$(workspaces.$(params.which).path)`.
const CANDIDATE = new RegExp(`\\$\\(((?:${ROOT})(?:\\.|\\[)(?:\\$\\([^()\\n]{1,256}\\)|[^()\\n]){0,512})\\)`, 'g');

const parseOnce = perObject(parse);

/** Literal text and references. `$(date)`, `$(MY_ENV)` and `$(results.sh --all)` are someone else's, and stay text. */
export function partsOf(text: Text): readonly (string | Reference)[] {
  return text.value.includes('$(') ? parseOnce(text) : [text.value];
}

function parse(within: Text): (string | Reference)[] {
  const { value } = within;
  const parts: (string | Reference)[] = [];
  let read = 0;
  CANDIDATE.lastIndex = 0;
  for (let match = CANDIDATE.exec(value); match; match = CANDIDATE.exec(value)) {
    const { 1: body = '', index: start } = match;
    if (/\s\S/.test(body) && !body.startsWith('params')) {
      CANDIDATE.lastIndex = start + 2;
      continue;
    }
    if (start > read) parts.push(value.slice(read, start));
    read = CANDIDATE.lastIndex;
    parts.push({ body, within, start, end: read });
  }
  if (read < value.length) parts.push(value.slice(read));
  return parts;
}

export function referencesIn(text: Text): Reference[] {
  return partsOf(text).filter((part) => typeof part !== 'string');
}

export function spanOfReference({ within, start, end }: Reference): Span {
  return within.spanOf(start, end);
}
