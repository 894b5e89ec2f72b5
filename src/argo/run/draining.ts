// `stop --graceful`: what runs may end, hooks and exit handlers run, and nothing else starts. Argo has no such thing.
import { untilDrained, type Scope } from '../../kernel/index.ts';
import type { Boundary } from './context.ts';
import { messageOf } from './outcomes.ts';

/** Why nothing new may start here, if that is so. */
export function whyEnding(scope: Scope, { inHook }: Pick<Boundary, 'inHook'>): string | undefined {
  return messageOf(scope.interruption) ?? (scope.ending && !inHook ? 'the run was stopped gracefully' : undefined);
}

/** For a wait that would keep a stopped run from ending. */
export function unlessEnding<T>(
  scope: Scope,
  { inHook }: Pick<Boundary, 'inHook'>,
  wait: (scope: Scope) => Promise<T>,
): Promise<T> {
  return inHook ? wait(scope) : untilDrained(scope, wait);
}
