// Tekton's resolvers: turning a reference into the text of a definition, from a server, the cache or a local
// stand-in. `resolvers.ts` is the way of one request, and `resolver.ts` the contract that each kind of server meets.
export { pruneDefinitions } from './cache.ts';
export type { Pin } from './definition.ts';
export { Resolvers, type Resolution } from './resolvers.ts';
export type { ResolverSettings } from './settings.ts';
