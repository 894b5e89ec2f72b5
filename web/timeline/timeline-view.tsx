import { useEffect, useEffectEvent, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { criticalPath } from '../model/critical-path.ts';
import { formatDuration } from '../model/format.ts';
import { ancestorsOf, elapsedOf, type Run, type RunNode } from '../model/run.ts';
import { Icon } from '../ui/icon.tsx';
import { useWindow } from '../ui/size.ts';
import { STATE_NAMES, StateMark } from '../ui/state-mark.tsx';
import { rowsOf, type Row } from './rows.ts';
import { scaleOf } from './scale.ts';

interface Props {
  readonly run: Run;
  readonly now: number;
  readonly selected: RunNode;
  readonly onSelect: (key: string) => void;
}

const ROW_HEIGHT = 26;
const DEEPEST_INDENT = 10;

export function TimelineView({ run: { nodes }, now, selected, onSelect }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [onlyCritical, setOnlyCritical] = useState(false);
  const [revealed, setRevealed] = useState<string>();
  if (revealed !== selected.key) {
    setRevealed(selected.key);
    setFolds(new Map([...folds, ...ancestorsOf(nodes, selected).map(({ key }) => [key, true] as const)]));
  }
  const critical = useMemo(() => criticalPath(nodes), [nodes]);
  const rows = useMemo(
    () => rowsOf(nodes, folds, onlyCritical ? critical : undefined),
    [nodes, folds, onlyCritical, critical],
  );
  const { first, last, width, reveal } = useWindow(element, rows.length, ROW_HEIGHT);
  const index = rows.findIndex(({ node }) => node.id === selected.id);
  const revealSelected = useEffectEvent(() => index >= 0 && reveal(index));
  useEffect(() => void revealSelected(), [selected.key]);

  const { at, ticks, pauses } = scaleOf(nodes, now, Math.max(2, (width - 400) / 100));
  const between = (from = now, to = now) => ({ left: `${100 * at(from)}%`, width: `${100 * (at(to) - at(from))}%` });
  const fold = ({ node }: Row, isOpen: boolean) => setFolds(new Map(folds).set(node.key, isOpen));
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[index];
    const target = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: rows.length - 1 }[event.key];
    if (target !== undefined) onSelect((rows[target]?.node ?? selected).key);
    else if (row && ['ArrowLeft', 'ArrowRight'].includes(event.key)) fold(row, event.key === 'ArrowRight');
    else return;
    event.preventDefault();
  };

  return (
    <div className="timeline">
      <div className="timeline-axis" style={{ width }}>
        <label className="check">
          <input type="checkbox" checked={onlyCritical} onChange={(event) => setOnlyCritical(event.target.checked)} />
          Only the critical path <span className="critical-key" />
        </label>
        <div className="track">
          {ticks.map(({ time, label }) => (
            <span key={time} className="tick" style={between(time, time)}>
              {label}
            </span>
          ))}
          {pauses.map(({ from, to }) => (
            <span key={from} className="pause" style={between(from, to)} title="Nothing ran, so this is not to scale">
              {formatDuration(to - from)} idle
            </span>
          ))}
        </div>
      </div>
      <div
        ref={element}
        className="timeline-rows"
        role="tree"
        aria-label="Timeline"
        aria-activedescendant={`row-${selected.key}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}>
          {rows.slice(first, last).map((row) => {
            const { node, depth, isOpen } = row;
            const [elapsedMs, isCritical] = [elapsedOf(node, now), critical.has(node.id)];
            return (
              <div
                key={node.key}
                id={`row-${node.key}`}
                className="timeline-row"
                role="treeitem"
                aria-label={`${node.name}: ${STATE_NAMES[node.state]}${isCritical ? ', on the critical path' : ''}`}
                aria-level={depth + 1}
                aria-expanded={isOpen}
                aria-selected={node.id === selected.id}
                data-state={node.state}
                data-critical={isCritical}
                onClick={() => onSelect(node.key)}
              >
                <div className="timeline-name" style={{ paddingLeft: 14 * Math.min(depth, DEEPEST_INDENT) }}>
                  <span className="twisty" onClick={() => isOpen !== undefined && fold(row, !isOpen)}>
                    {isOpen !== undefined && <Icon name={isOpen ? 'down' : 'right'} />}
                  </span>
                  <StateMark state={node.state} />
                  <span className="clipped" title={node.name}>
                    {node.name}
                  </span>
                  <span className="elapsed">{node.state !== 'skipped' && formatDuration(elapsedMs)}</span>
                </div>
                <div className="track">
                  {ticks.map(({ time }) => (
                    <span key={time} className="tick" style={between(time, time)} />
                  ))}
                  {pauses.map(({ from, to }) => (
                    <span key={from} className="pause" style={between(from, to)} />
                  ))}
                  <span className={isOpen ? 'bar bracket' : 'bar'} style={between(node.startedAt, node.finishedAt)} />
                </div>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
