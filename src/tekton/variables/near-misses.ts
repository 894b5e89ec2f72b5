// Text that is none of Tekton's references, but may have been meant as one: `$(param.repo)`, `${params.repo}`.
import { perObject } from '../../dialect/index.ts';
import { nearest, type Text } from '../../manifests/index.ts';
import { referencesIn, ROOTS } from './parse.ts';
import type { Reference } from './value.ts';

const LOOKALIKE = /\$[({][ \t]*([a-z]{1,16}[.[][^\s(){}]{1,256})[ \t]*[)}]/gi;

const searchOnce = perObject(search);

/** The references that may have been meant, each at the place of what was written. Several may share a place. */
export function nearMissesIn(text: Text): readonly Reference[] {
  return text.value.includes('$') ? searchOnce(text) : [];
}

function search(within: Text): Reference[] {
  const proper = new Set(referencesIn(within).map(({ start }) => start));
  return [...within.value.matchAll(LOOKALIKE)].flatMap(({ 0: written, 1: body = '', index: start }) =>
    proper.has(start)
      ? []
      : corrections(body).map((meant) => ({ body: meant, within, start, end: start + written.length })),
  );
}

/** The body with its first word, or its first two, mended into a root. */
function corrections(body: string): string[] {
  return [/^\w+/, /^\w+\.\w+/].flatMap((opening, dots) => {
    const [written] = opening.exec(body) ?? [];
    const roots = ROOTS.filter((root) => root.split('.').length === dots + 1);
    const root = written && nearest(written.replace(/parameters?$/i, 'params'), roots);
    return root ? root + body.slice(written.length) : [];
  });
}
