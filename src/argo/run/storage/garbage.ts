import { discardWithRun } from '../../../dialect/index.ts';
import { withAllBelow, type Scope } from '../../../kernel/index.ts';
import type { ArtifactLocation, ArtifactStore } from '../../../pod/index.ts';
import { addressOf, outputsOf, type Garbage } from '../../model/journal.ts';

/** Removes the artifacts whose `artifactGC` is `OnWorkflowCompletion`. Those that stay are tried again on deletion. */
export async function collectGarbage(root: Scope): Promise<void> {
  const doomed = new Map<string, ArtifactLocation>();
  for (const node of withAllBelow([root.record])) {
    const { artifacts = [] } = node.kind === 'Pod' ? outputsOf(node) : {};
    for (const { gc, location } of artifacts) {
      if (gc === 'OnWorkflowCompletion') doomed.set(addressOf(location), location);
    }
  }
  if (doomed.size === 0) return;
  const { deleted } = await root.perform('garbage', ({ artifacts }) => removeAll(doomed, artifacts));
  for (const address of deleted) doomed.delete(address);
  for (const location of doomed.values()) discardWithRun(root, location);
}

async function removeAll(doomed: ReadonlyMap<string, ArtifactLocation>, store: ArtifactStore): Promise<Garbage> {
  // A terminated run is tidied too.
  const left = await store.removeAll([...doomed.values()], new AbortController().signal);
  const deleted = [...doomed].flatMap(([address, location]) => (left.has(location) ? [] : address));
  return { deleted, failures: [...left.values()] };
}
