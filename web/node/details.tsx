import { useMemo, useState, type ReactNode } from 'react';
import { apiUrl } from '../data/api.ts';
import { useAnswer } from '../data/hooks.ts';
import type { Explanation, Named, NodeDetail } from '../data/wire.ts';
import { awaitedAmong } from '../model/dependencies.ts';
import { formatDate, formatDuration } from '../model/format.ts';
import { elapsedOf, hasFailed, nodesAt, type Run, type RunNode } from '../model/run.ts';
import { STATE_NAMES } from '../ui/state-mark.tsx';
import { Artifacts } from './artifacts.tsx';
import { Why } from './explanation.tsx';
import { NodeList, Section, Values } from './sections.tsx';

interface Props {
  readonly run: Run;
  readonly node: RunNode;
  readonly detail: NodeDetail | undefined;
  readonly now: number;
  readonly onSelect: (key: string) => void;
  /** Its steps. */
  readonly children: ReactNode;
}

/** An explanation has the server read the run's files again, which for the largest takes a second or so. */
const MOST_NODES_EXPLAINED_UNASKED = 1000;

export function pathOf({ run }: Run, { key }: RunNode): string[] {
  return ['runs', run.uid, 'nodes', key];
}

export function Details({ run, node, detail, now, onSelect, children }: Props) {
  const { nodes, shape, view } = run;
  const { message, facts = [], inputs = [], outputs = [], artifacts = [] } = detail ?? {};
  const [isWanted, setWanted] = useState(nodes.length <= MOST_NODES_EXPLAINED_UNASKED);
  const hasStarted = node.startedAt !== undefined;
  const url = isWanted && hasStarted ? apiUrl([...pathOf(run, node), 'explanation'], { view }) : undefined;
  const explanation = useAnswer<Explanation | null>(url, node.state).value ?? undefined;
  const awaited = useMemo(() => {
    const parent = shape[node.parent];
    return (parent?.role === 'group' && awaitedAmong(shape, parent).get(node.id)) || [];
  }, [shape, node.parent, node.id]);
  const [inside, list] = [nodesAt(nodes, node.children), { now, onSelect }];
  const isRetried = node.role === 'retry';
  return (
    <>
      <Why {...{ explanation, message, onSelect }} isFailure={hasFailed(node)} />
      {!isWanted && hasStarted && (
        <button className="text-link" onClick={() => setWanted(true)}>
          Explain, with the YAML line
        </button>
      )}
      <Values values={[...timesOf(node, now), ...facts]} />
      {isRetried && <NodeList title="Attempts" nodes={inside} nameOf={(index) => `Attempt ${index + 1}`} {...list} />}
      {children}
      <Section title="Inputs" count={inputs.length}>
        <Values values={inputs} traces={explanation?.inputs} onSelect={onSelect} />
      </Section>
      <Section title="Outputs" count={outputs.length}>
        <Values values={outputs} traces={explanation?.outputs} onSelect={onSelect} />
      </Section>
      <Artifacts artifacts={artifacts} path={[...pathOf(run, node), 'artifacts']} view={view} />
      <NodeList title="Waits for" nodes={nodesAt(nodes, awaited)} {...list} />
      {!isRetried && node.parent >= 0 && <NodeList title="Inside" nodes={inside} {...list} />}
    </>
  );
}

function timesOf(node: RunNode, now: number): Named[] {
  const { state, startedAt } = node;
  if (startedAt === undefined || state === 'skipped') return [{ name: 'State', value: STATE_NAMES[state] }];
  return [
    { name: 'State', value: `${STATE_NAMES[state]} · ${formatDuration(elapsedOf(node, now))}` },
    { name: 'Started', value: formatDate(startedAt) },
  ];
}
