// What a retry must know of an Argo workflow, beyond what the kernel does.
import type { RetryRules, RunIdentity } from '../dialect/index.ts';
import type { History } from '../kernel/index.ts';
import { addressOf, deletedIn, outputsOf, recorded } from './model/journal.ts';
import type { GraphNode } from './status/graph.ts';
import { projectNodes } from './status/nodes.ts';

export const retryRules: RetryRules = { lostWork, select };

/** The pods whose artifacts `artifactGC` deleted when the run ended. */
function lostWork(history: History): Map<string, string> {
  const deleted = deletedIn(history);
  const lost = new Map<string, string>();
  for (const node of deleted.size > 0 ? history.nodes.values() : []) {
    const { artifacts } = node.kind === 'Pod' ? outputsOf(node) : {};
    // Only a log has no path, and no other node needs one.
    const gone = artifacts?.find(({ path, location }) => path !== undefined && deleted.has(addressOf(location)));
    if (gone) lost.set(node.key, `artifactGC deleted its artifact "${gone.name}"`);
  }
  return lost;
}

const TERM = /^\s*([^=!\s]+)\s*(!=|==|=)(.*)$/s;

/** Kubernetes' field selector, over the fields that upstream offers. */
function select(run: RunIdentity, { root }: History, selector: string): string[] | undefined {
  const terms = (selector.match(/(?:\\.|[^,\\])+/gs) ?? []).map((term) => TERM.exec(term));
  if (terms.includes(null)) return undefined;
  const matches = (node: GraphNode) =>
    terms.every((term) => {
      const [, field = '', operator, value = ''] = term ?? [];
      return ((fieldOf(node, field) ?? '') === value.replace(/\\(.)/gs, '$1')) === (operator !== '!=');
    });
  const recordsOf = ({ record, type, children, boundary }: GraphNode) => {
    if (type === 'StepGroup') return [...children].flatMap((step) => step.record ?? []);
    return record ?? boundary?.record ?? [];
  };
  return projectNodes(run, root?.children ?? [])
    .filter(matches)
    .flatMap(recordsOf)
    .map(({ key }) => key);
}

function fieldOf({ id, name, displayName, phase, info, record }: GraphNode, field: string): string | undefined {
  const input = /^inputs\.parameters\.(.+)\.value$/s.exec(field)?.[1];
  if (input !== undefined) return record && recorded(record, 'inputs')?.find((each) => each.name === input)?.value;
  return new Map([
    ['id', id],
    ['name', name.text],
    ['displayName', displayName],
    ['phase', phase],
    ['templateName', info?.template ?? info?.templateRef?.template],
    ['templateRef.name', info?.templateRef?.name],
    ['templateRef.template', info?.templateRef?.template],
  ]).get(field);
}
