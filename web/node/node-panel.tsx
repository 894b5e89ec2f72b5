import { useState } from 'react';
import { apiUrl } from '../data/api.ts';
import { useAnswer } from '../data/hooks.ts';
import type { NodeDetail } from '../data/wire.ts';
import { LogView } from '../logs/log-view.tsx';
import { ancestorsOf, isTask, type Run, type RunNode } from '../model/run.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Problem } from '../ui/notices.tsx';
import { StateMark } from '../ui/state-mark.tsx';
import { Approval } from './approval.tsx';
import { Details, pathOf } from './details.tsx';
import { Steps } from './sections.tsx';

interface Props {
  readonly run: Run;
  readonly node: RunNode;
  readonly now: number;
  readonly onSelect: (key: string) => void;
}

const MOST_CRUMBS = 3;
const REFRESH_MS = 3000;

export function NodePanel({ run, node, now, onSelect }: Props) {
  const { nodes, view } = run;
  const [container, setContainer] = useState<string>();
  /** A task that is retried does its work in its last attempt. */
  const worker = (node.role === 'retry' && isTask(nodes, node) && nodes[node.children.at(-1) ?? -1]) || node;
  // A step can end with no sign in the node's row.
  const round = worker.state === 'running' && Math.floor(now / REFRESH_MS);
  const version = [node.state, node.remark, worker.state, worker.remark, view, round].join();
  const urlOf = (some: RunNode) => (some.startedAt === undefined ? undefined : apiUrl(pathOf(run, some), { view }));
  const own = useAnswer<NodeDetail>(urlOf(node), version);
  const last = useAnswer<NodeDetail>(worker === node ? undefined : urlOf(worker), version);
  const { steps = [], approval } = (worker === node ? own : last).value ?? {};
  return (
    <section className="panel" aria-label={`Details of ${node.name}`}>
      <div className="details">
        <header className="pane-head">
          <StateMark state={node.state} />
          {ancestorsOf(nodes, node)
            .slice(-MOST_CRUMBS)
            .map(({ key, name, parent }) => (
              <button key={key} className="crumb clipped" onClick={() => onSelect(key)}>
                {parent < 0 ? 'Run' : name}
              </button>
            ))}
          <h2 className="clipped" title={node.name}>
            {node.parent < 0 ? 'The whole run' : node.name}
          </h2>
          <CopyButton
            icon="link"
            label="Copy a link to this"
            text={() => new URL(`?node=${node.key}`, location.href).href}
          />
        </header>
        <div className="details-body">
          <Problem>{own.error?.status ? own.error.message : undefined}</Problem>
          <Details {...{ run, node, now, onSelect }} detail={own.value}>
            <Steps steps={steps} now={now} chosen={container} onChoose={setContainer} />
          </Details>
        </div>
      </div>
      {approval ? (
        <Approval url={apiUrl([...pathOf(run, worker), 'resume'])} parameters={approval} />
      ) : (
        <Output {...{ run, node, container }} />
      )}
    </section>
  );
}

function Output({ run, node, container }: Pick<Props, 'run' | 'node'> & { readonly container?: string }) {
  const { state, finishedAt } = run.run;
  const note = (text: string) => <p className="logs log-empty">{text}</p>;
  if (node.startedAt === undefined)
    return note(finishedAt ? 'The run ended before it reached this task.' : 'This task has not started.');
  if (node.state === 'skipped' && node.children.length === 0) return note('This task was skipped, so it has no log.');
  if (node.role === 'approval') return note('A suspend step has no log.');
  // A log that had ended starts again with a retry, or with a new engine.
  const life = [run.generation, node.startedAt, state === 'interrupted'].join();
  return (
    <LogView
      key={life}
      url={apiUrl([...pathOf(run, node), 'log'])}
      view={run.view}
      isOver={node.finishedAt !== undefined || state === 'interrupted'}
      name={node.name}
      container={container}
    />
  );
}
