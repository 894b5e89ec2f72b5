import { pathOf, withAllBelow, type NodeRecord } from '../kernel/index.ts';
import { didYouMean } from '../manifests/index.ts';
import { ALIASES_NOTE, type Inquiry } from './explain/inquiry.ts';
import { endsPath, namesStep, shortName } from './node-paths.ts';

const MOST_UNSTARTED = 100_000;
const MOST_CHOICES = 8;

export interface NotFound {
  readonly message: string;
  readonly hint?: string;
}

/** The one node that a user means by a name or the end of a path, even if it never started. */
export function searchNodes(
  root: NodeRecord,
  unstartedIn: Inquiry['unstartedIn'],
  wanted: string,
): NodeRecord | NotFound {
  const started = [...withAllBelow([root])];
  const all = [...started];
  let found = matching(started, wanted);
  if (found.length === 0) {
    for (const node of all) if (all.length < MOST_UNSTARTED) for (const child of unstartedIn(node)) all.push(child);
    found = matching(all.slice(started.length), wanted);
  }
  if (found.length === 0) found = started.filter((node) => hasContainer(node, wanted));
  const [first, second] = found;
  if (first && !second) return first;
  if (!first) {
    const names = new Set(all.filter(({ parent, transparent }) => parent && !transparent).map(shortName));
    return { message: `there is no task or step "${wanted}"`, hint: didYouMean(wanted, names) };
  }
  const choices = found.slice(0, MOST_CHOICES).map((node) => `"${pathOf(node)}"`);
  const hint = `choose one: ${choices.join(', ')}${found.length > MOST_CHOICES ? ', …' : ''}`;
  return { message: `${found.length} nodes are called "${wanted}"`, hint };
}

function matching(nodes: readonly NodeRecord[], wanted: string): NodeRecord[] {
  const aliased = nodes.filter(
    ({ key, notes }) => key === wanted || (notes?.get(ALIASES_NOTE) as string[] | undefined)?.includes(wanted),
  );
  const named = nodes.filter((node) => !node.transparent && endsPath(node, wanted));
  // A whole path names one node, though it may also be the end of others.
  const whole = named.filter((node) => endsPath(node, wanted, true));
  const found = [whole, named, aliased].find((some) => some.length > 0) ?? [];
  // A lone template's node has the name of its run.
  return found.length > 1 ? found.filter(({ parent }) => parent) : found;
}

/** A Tekton step is no node, so its task answers for it. */
function hasContainer({ pod }: NodeRecord, wanted: string): boolean {
  return pod?.containers.some(({ label }) => namesStep(label, wanted)) ?? false;
}
