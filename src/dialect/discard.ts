import type { History, Scope } from '../kernel/index.ts';
import type { ArtifactLocation } from '../pod/index.ts';

const PREFIX = 'discard:';

/** Has an artifact removed when its run is deleted from history. */
export function discardWithRun(scope: Scope, location: ArtifactLocation): void {
  scope.share(PREFIX + JSON.stringify(location), location);
}

export function discardedWithRun(history: History): ArtifactLocation[] {
  return [...new Map([...history.formerlyShared, ...history.shared])]
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([, location]) => location as ArtifactLocation);
}
