import type { NodeState } from '../data/wire.ts';
import { counted, formatDuration } from '../model/format.ts';
import { elapsedOf, nodesAt, tally, type Nodes, type RunNode } from '../model/run.ts';
import { Icon } from '../ui/icon.tsx';
import { STATE_NAMES, StateMark } from '../ui/state-mark.tsx';
import type { Box } from './scene.ts';

interface Props {
  readonly box: Box;
  readonly nodes: Nodes;
  readonly now: number;
  readonly isCurrent: boolean;
  readonly onChoose: (box: Box) => void;
  readonly onToggle: (box: Box) => void;
}

export function stateOfBox({ node, members }: Box, nodes: Nodes): NodeState {
  return nodes[node ?? -1]?.state ?? tally(nodesAt(nodes, members))[0]?.[0] ?? 'unstarted';
}

export function BoxView({ box, nodes, now, isCurrent, onChoose, onToggle }: Props) {
  const { kind, label, x, y, width, height } = box;
  const style = { left: x, top: y, width, height };
  if (kind === 'junction') return <div className="junction" style={style} />;
  const node = nodes[box.node ?? -1];
  const state = stateOfBox(box, nodes);
  const noun = node?.role === 'fan' ? 'item' : node?.role === 'retry' ? 'attempt' : 'task';
  return (
    <div className={`box ${kind}`} data-state={state} data-current={isCurrent} style={style}>
      <div
        id={`box-${box.key}`}
        className="box-face"
        role="treeitem"
        aria-label={`${label}: ${STATE_NAMES[state]}`}
        aria-selected={isCurrent}
        aria-expanded={kind === 'task' ? undefined : kind === 'frame'}
        title={node?.remark ? `${label}\n${node.remark}` : label}
        onClick={() => (node ? onChoose(box) : onToggle(box))}
        onDoubleClick={() => node && kind !== 'task' && onToggle(box)}
      >
        <StateMark state={state} />
        <span className="box-name">{label}</span>
        <span className="box-note">
          {kind === 'task' && node ? noteOn(node, now) : counted(box.members.length, noun)}
          {kind === 'folded' && <Shares nodes={nodesAt(nodes, box.members)} />}
        </span>
      </div>
      {kind !== 'task' && (
        <button
          className="icon-button box-toggle"
          tabIndex={-1}
          aria-label={`${kind === 'frame' ? 'Fold' : 'Open'} ${label}`}
          onClick={() => onToggle(box)}
        >
          <Icon name={kind === 'frame' ? 'fold' : 'unfold'} />
        </button>
      )}
    </div>
  );
}

function noteOn(node: RunNode, now: number): string {
  const { state, role, children, remark } = node;
  if (state === 'unstarted' || state === 'skipped') return STATE_NAMES[state];
  if (state === 'suspended') return 'Needs approval';
  const tries = role === 'retry' && children.length > 1 && `${children.length} tries`;
  const more = tries || (state === 'waiting' ? 'waiting' : (state === 'running' || state === 'succeeded') && remark);
  return [formatDuration(elapsedOf(node, now)), more].filter(Boolean).join(' · ');
}

/** One failure in ten thousand still gets a sliver. */
function Shares({ nodes }: { readonly nodes: Nodes }) {
  return (
    <span className="shares">
      {tally(nodes).map(([state, { length }]) => (
        <span key={state} data-state={state} style={{ flexGrow: length }} title={`${length} ${STATE_NAMES[state]}`} />
      ))}
    </span>
  );
}
