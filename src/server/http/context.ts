import type { Backend } from '../backend.ts';

/** What a route finds in its context, as `c.var.backend`: the backend of the caller whose token was accepted. */
export interface Env {
  readonly Variables: { readonly backend: Backend };
}
