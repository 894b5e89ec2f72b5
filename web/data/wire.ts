// The only door from the page to the server's source, and only types pass through it.
export type { Explanation, NodeLink, Place, Reason, Trace } from '../../src/dialect/explain/explanation.ts';
export type * from '../../src/server/page/wire.ts';
