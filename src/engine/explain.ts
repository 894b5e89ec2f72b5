// Explains a node of a run that windlass made, or of one that was exported from a cluster.
import type { Explanation, Reason } from '../dialect/explain/explanation.ts';
import { hasStatus } from '../dialect/explain/exported.ts';
import { hasStarted, UNRECORDED_NOTE, type Inquiry } from '../dialect/explain/inquiry.ts';
import { fateOf, linkTo } from '../dialect/explain/reasons.ts';
import type { RunIdentity } from '../dialect/index.ts';
import { searchNodes } from '../dialect/node-search.ts';
import type { History, NodeRecord } from '../kernel/index.ts';
import { didYouMean, Report, type Resource } from '../manifests/index.ts';
import type { RunInput } from '../store/index.ts';
import { MachineError } from '../system/index.ts';
import { firstFailure } from './culprits.ts';
import { UsageError } from './errors.ts';
import { readLaunch } from './history/launch.ts';
import { openProject } from './input/project.ts';
import { prepareEach } from './input/selection.ts';

export type { Explanation, Place, Reason, Trace } from '../dialect/explain/explanation.ts';

const MOST_UNFINISHED = 10;

/** Gives undefined if the history has no node with that key. */
export type Explainer = (history: History, key: string) => Promise<Explanation | undefined>;

/**
 * Tells why a run's nodes are as they are, and where their values came from. It reads the run's files once, and needs
 * no store, no Secrets and no network.
 */
export async function explainerOf(input: RunInput, identity: RunIdentity): Promise<Explainer> {
  const inquire = await inquirerOf(input, identity);
  return async (history, key) => {
    const node = history.nodes.get(key);
    return node && explanationOf(node, await inquire(history));
  };
}

export async function inquireIntoRun(input: RunInput, identity: RunIdentity, history: History): Promise<Inquiry> {
  return (await inquirerOf(input, identity))(history);
}

async function inquirerOf(input: RunInput, identity: RunIdentity): Promise<(history: History) => Promise<Inquiry>> {
  const { project, resource, options } = await readLaunch(input, [], new Report());
  // This brings in the remote definitions that the run kept. That its Secrets are missing doesn't matter here.
  if (resource) await prepareEach(project, [resource], options);
  return async (history) => {
    const inquiry =
      resource && (await project.catalogs.get(resource.group)?.inquire(resource, options, { identity, history }));
    if (!inquiry) throw new MachineError(`the stored files of ${identity.name} can't be read`);
    return inquiry;
  };
}

/** `name` chooses among several exported runs. A fault in the export is thrown. */
export async function inquireIntoExport(resources: readonly Resource[], name: string | undefined): Promise<Inquiry> {
  // What a cluster ran is not ours to judge.
  const project = await openProject(resources, { keepUnresolved: false, readsExports: true }, new Report(), {
    offline: true,
  });
  const runs = [...project.catalogs.values()].flatMap((catalog) => catalog.runs).filter(hasStatus);
  const names = runs.map((run) => run.name?.value ?? '');
  const [resource, other] = runs.filter((run) => name === undefined || run.name?.value === name);
  if (runs.length === 0) {
    throw new UsageError(
      'the files hold no PipelineRun, TaskRun or Workflow with a status; export one with "kubectl get -o yaml"',
    );
  }
  if (!resource) throw new UsageError(`the files hold no run named "${name}"; ${didYouMean(name ?? '', names) ?? ''}`);
  if (other && name === undefined) {
    throw new UsageError(`the files hold ${runs.length} runs; choose one with --name: ${names.slice(0, 8).join(', ')}`);
  }
  const options = { params: new Map(), workspaces: new Map(), resources: new Map(), gitImage: '' };
  const inquiry = await project.catalogs.get(resource.group)?.inquire(resource, options);
  if (!inquiry) throw new UsageError(`the spec of ${resource.name?.value} can't be read; "windlass lint" says why`);
  return inquiry;
}

/** Without a name: the node at which the run first went wrong, or else the whole run. */
export function explainNamed(inquiry: Inquiry, wanted: string | undefined): Promise<Explanation> {
  const { root } = inquiry.history;
  if (!root) throw new UsageError(`${inquiry.identity.name} has not started`);
  const found = wanted === undefined ? firstFailure(root) : searchNodes(root, inquiry.unstartedIn, wanted);
  if ('kind' in found) return explanationOf(found, inquiry);
  throw new UsageError(`${found.message}; ${found.hint ?? '"windlass get" shows them'}`);
}

async function explanationOf(node: NodeRecord, inquiry: Inquiry): Promise<Explanation> {
  const account = await inquiry.account(node);
  const link = linkTo(node);
  const { outcome } = node;
  const isExplained = account.reasons.some(({ decisive }) => decisive);
  const wantsReason =
    outcome?.message !== undefined && outcome.phase !== 'succeeded' && (!isExplained || outcome.detail);
  const own: Reason[] = wantsReason ? [{ kind: 'fault', text: outcome.message ?? '', decisive: true }] : [];
  const reasons = [...account.reasons, ...own, ...unfinishedIn(node)];
  const why = reasons.find(({ decisive }) => decisive)?.text;
  const phase = phaseOf(node);
  const fate = { unstarted: 'never started', unrecorded: 'ran, but the export does not say how it ended' };
  return {
    node: { ...link, kind: node.kind },
    phase,
    summary: `${link.path} ${phase === 'unstarted' || phase === 'unrecorded' ? fate[phase] : fateOf(node)}${why ? `: ${why}` : ''}`,
    ...account,
    reasons,
  };
}

/** What a node that hasn't ended is busy with. */
function unfinishedIn({ outcome, children }: NodeRecord): Reason[] {
  return (outcome ? [] : children)
    .flatMap((child) => (child.transparent ? child.children : child))
    .filter((child) => !child.outcome)
    .slice(0, MOST_UNFINISHED)
    .map((child) => ({
      kind: 'child',
      text: `"${child.name}" is ${child.waiting?.reason ?? 'not over'}`,
      node: linkTo(child),
    }));
}

function phaseOf(node: NodeRecord): Explanation['phase'] {
  if (!hasStarted(node)) return 'unstarted';
  if (node.notes?.has(UNRECORDED_NOTE)) return 'unrecorded';
  return node.outcome?.phase ?? (node.waiting ? 'waiting' : 'running');
}
