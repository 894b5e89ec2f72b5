import type { RunFilter, RunState } from '../backend.ts';
import type { RunKind } from '../kinds.ts';
import { Refusal } from '../refusal.ts';
import { matches, parseSelector, type Requirement } from '../selectors.ts';
import { namespaceOf, timeOf, type Call } from './request.ts';

const PHASE = 'workflows.argoproj.io/phase';
const COMPLETED = 'workflows.argoproj.io/completed';

/** Argo selects by state through two labels. */
const STATE_LABELS: readonly (readonly [RunState, Readonly<Record<string, string>>])[] = [
  ['pending', { [PHASE]: 'Pending', [COMPLETED]: 'false' }],
  ['running', { [PHASE]: 'Running', [COMPLETED]: 'false' }],
  ['suspended', { [PHASE]: 'Running', [COMPLETED]: 'false' }],
  ['interrupted', { [PHASE]: 'Running', [COMPLETED]: 'false' }],
  ['succeeded', { [PHASE]: 'Succeeded', [COMPLETED]: 'true' }],
  ['failed', { [PHASE]: 'Failed', [COMPLETED]: 'true' }],
  ['error', { [PHASE]: 'Error', [COMPLETED]: 'true' }],
];

const NAME_MATCHES = new Map<string, NonNullable<RunFilter['name']>['match']>([
  ['', 'exact'],
  ['Exact', 'exact'],
  ['Prefix', 'prefix'],
  ['Contains', 'contains'],
  ['NotEquals', 'other'],
]);

/** What the query of a list or a watch asks for. */
export function runFilterOf(c: Call, kind: RunKind, { onlyFinished = false } = {}): RunFilter {
  const requirements = parseSelector(c.req.query('listOptions.labelSelector'));
  if (onlyFinished) requirements.push({ key: COMPLETED, operator: 'in', values: ['true'] });
  const ofState = requirements.filter(({ key }) => key === PHASE || key === COMPLETED);
  const states = STATE_LABELS.filter(([, labels]) => matches(ofState, labels)).map(([state]) => state);
  const prefix = c.req.query('namePrefix');
  let filter: RunFilter = {
    kinds: [kind],
    namespace: namespaceOf(c) || c.req.query('namespace') || undefined,
    states: ofState.length > 0 ? states : undefined,
    labels: requirements.filter((requirement) => !ofState.includes(requirement)),
    name: prefix ? { match: 'prefix', text: prefix } : undefined,
    createdAfter: timeOf(c.req.query('createdAfter'), 'createdAfter'),
    finishedBefore: timeOf(c.req.query('finishedBefore'), 'finishedBefore'),
  };
  for (const field of parseSelector(c.req.query('listOptions.fieldSelector')))
    filter = { ...filter, ...narrowing(field, filter, c.req.query('nameFilter') ?? '') };
  return filter;
}

function narrowing({ key, operator, values }: Requirement, { namespace }: RunFilter, nameFilter: string): RunFilter {
  const [text = ''] = values;
  switch (values.length === 1 && `${key} ${operator}`) {
    case 'metadata.name in': {
      const match = NAME_MATCHES.get(nameFilter);
      if (!match) throw new Refusal('invalid', 'nameFilter must be Exact, Prefix, Contains or NotEquals');
      return { name: { match, text } };
    }
    case 'metadata.name notin':
      return { name: { match: 'other', text } };
    case 'metadata.namespace in':
      if (namespace === undefined || namespace === text) return { namespace: text };
      throw new Refusal('invalid', `the namespace can't be both "${namespace}" and "${text}"`);
    case 'metadata.namespace notin':
      return { otherThanNamespace: text };
    case 'metadata.uid in':
      return { uid: text };
    case 'spec.startedAt above':
      return { createdAfter: timeOf(text, key) };
    case 'spec.startedAt below':
      return { createdBefore: timeOf(text, key) };
    // The count is optional, and would cost a look at every run.
    case 'ext.showRemainingItemCount in':
      return {};
    default:
      throw new Refusal(
        'invalid',
        `runs can't be selected that way by "${key}"; use metadata.name, metadata.namespace, metadata.uid or spec.startedAt`,
      );
  }
}
