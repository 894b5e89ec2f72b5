import type { NodeState, RunState } from '../data/wire.ts';

type State = NodeState | RunState;

export const STATE_NAMES: Readonly<Record<State, string>> = {
  unstarted: 'Not started',
  pending: 'Pending',
  waiting: 'Waiting',
  running: 'Running',
  suspended: 'Suspended',
  interrupted: 'Interrupted',
  succeeded: 'Succeeded',
  failed: 'Failed',
  error: 'Error',
  skipped: 'Skipped',
};

/** Each state has a shape of its own, so that colour is never the only sign. */
const SHAPES: Readonly<Record<State, readonly [ring: 'solid' | 'open' | 'dotted' | 'faint', path: string]>> = {
  unstarted: ['dotted', ''],
  pending: ['open', 'M8 5v3l2 1.25'],
  waiting: ['open', 'M8 5v3l2 1.25'],
  running: ['faint', 'M8 1.75A6.25 6.25 0 0 1 14.25 8'],
  suspended: ['solid', 'M6.3 5.5v5M9.7 5.5v5'],
  interrupted: ['open', 'M8 4.9v3.5M8 10.9v.1'],
  succeeded: ['solid', 'M5.1 8.3l2 2 3.8-4.4'],
  failed: ['solid', 'M5.7 5.7l4.6 4.6M10.3 5.7l-4.6 4.6'],
  error: ['solid', 'M8 4.6v3.9M8 11.2v.1'],
  skipped: ['open', 'M3.8 12.2l8.4-8.4'],
};

export function StateMark({ state }: { readonly state: State }) {
  const [ring, path] = SHAPES[state];
  return (
    <svg className={`mark ${ring}`} data-state={state} viewBox="0 0 16 16" role="img" aria-label={STATE_NAMES[state]}>
      <circle cx="8" cy="8" r="6.25" />
      <path d={path} />
    </svg>
  );
}
