// Owns the expr language, with sprig and the other functions that Argo adds. It knows nothing of workflows.
// It is heavy, so load it with `import()`.
// These are light, and stand alone: errors.ts, variables.ts, depends.ts, when/ and go/zone-offsets.ts.
import { remember } from './cache.ts';
import { Expression } from './expression.ts';

export type { Expression };
export type { Read } from './reads.ts';
export { flatVariables } from './variables.ts';

/** Each distinct source is parsed once. */
export const compile = remember(5000, (source): Expression => new Expression(source));
