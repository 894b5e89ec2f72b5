import { useState, type ReactNode } from 'react';
import type { Named, StepDetail, Trace } from '../data/wire.ts';
import { formatDuration } from '../model/format.ts';
import { elapsedOf, tally, type RunNode } from '../model/run.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { StateMark } from '../ui/state-mark.tsx';
import { Origin } from './explanation.tsx';

const FEW_NODES = 8;
const MORE_NODES = 50;

export function Section({
  title,
  count,
  children,
}: {
  readonly title: string;
  readonly count?: number;
  readonly children: ReactNode;
}) {
  if (!count) return null;
  return (
    <section className="section" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

interface ValuesProps {
  readonly values?: readonly Named[];
  /** Where they came from. */
  readonly traces?: readonly Trace[];
  /** Given for the user's own values, which can be copied and traced. */
  readonly onSelect?: (key: string) => void;
}

export function Values({ values = [], traces = [], onSelect }: ValuesProps) {
  return (
    <dl className="values">
      {values.map(({ name, value }) => {
        const trace = traces.find((each) => each.name === name);
        return (
          <div key={name}>
            <dt title={name}>{name}</dt>
            <dd>
              {onSelect ? <code className="value">{value === '' ? <i>empty</i> : value}</code> : value}
              {onSelect && <CopyButton label={`Copy ${name}`} text={() => value} />}
              {trace && onSelect && <Origin trace={trace} onSelect={onSelect} />}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

interface ListProps {
  readonly title: string;
  readonly nodes: readonly RunNode[];
  readonly now: number;
  readonly nameOf?: (index: number) => string;
  readonly onSelect: (key: string) => void;
}

/** Of a long list, those that failed or still run come first. */
export function NodeList({ title, nodes, now, nameOf, onSelect }: ListProps) {
  const [room, setRoom] = useState(FEW_NODES);
  const shown = (nodes.length <= FEW_NODES ? nodes : tally(nodes).flatMap(([, some]) => some)).slice(0, room);
  return (
    <Section title={title} count={nodes.length}>
      {shown.map((node) => (
        <button key={node.key} className="item" onClick={() => onSelect(node.key)}>
          <StateMark state={node.state} />
          <span className="clipped">{nameOf?.(nodes.indexOf(node)) ?? node.name}</span>
          <span className="item-note clipped" title={node.remark}>
            {node.remark}
          </span>
          <span className="elapsed">{node.startedAt !== undefined && formatDuration(elapsedOf(node, now))}</span>
        </button>
      ))}
      {nodes.length > room && (
        <button className="item quiet" onClick={() => setRoom(room + MORE_NODES)}>
          {(nodes.length - room).toLocaleString('en')} more…
        </button>
      )}
    </Section>
  );
}

interface StepsProps {
  readonly steps: readonly StepDetail[];
  readonly now: number;
  readonly chosen?: string;
  readonly onChoose: (container: string | undefined) => void;
}

export function Steps({ steps, now, chosen, onChoose }: StepsProps) {
  return (
    <Section title="Steps" count={steps.length > 1 ? steps.length : 0}>
      {steps.map((step) => (
        <button
          key={step.container}
          className="item"
          title="Show only this step’s log"
          aria-pressed={step.container === chosen}
          onClick={() => onChoose(step.container === chosen ? undefined : step.container)}
        >
          <StateMark state={step.state} />
          <span className="clipped">{step.name}</span>
          <span className="item-note">
            {step.state === 'failed' && step.exitCode ? `exit code ${step.exitCode}` : ''}
          </span>
          <span className="elapsed">{step.startedAt !== undefined && formatDuration(elapsedOf(step, now))}</span>
        </button>
      ))}
    </Section>
  );
}
