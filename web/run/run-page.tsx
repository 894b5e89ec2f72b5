import { useEffect, useMemo, useRef, useState } from 'react';
import { SourceView } from '../code/source-view.tsx';
import { apiUrl } from '../data/api.ts';
import { useNow } from '../data/clock.ts';
import { useStream } from '../data/hooks.ts';
import { amendQuery, useRoute } from '../data/route.ts';
import { GraphView } from '../graph/graph-view.tsx';
import { applyUpdate, needingAttention, type Run } from '../model/run.ts';
import { NodePanel } from '../node/node-panel.tsx';
import { TimelineView } from '../timeline/timeline-view.tsx';
import { Icon } from '../ui/icon.tsx';
import { Blank, ConnectionNotice, Failure, Loading } from '../ui/notices.tsx';
import { STATE_NAMES } from '../ui/state-mark.tsx';
import { isTyping } from '../ui/keys.ts';
import { Finder } from './finder.tsx';
import { RunHeader } from './run-header.tsx';
import { Splitter } from './splitter.tsx';

const VIEWS = [
  { id: 'graph', name: 'Graph', icon: 'graph' },
  { id: 'timeline', name: 'Timeline', icon: 'timeline' },
  { id: 'source', name: 'Source', icon: 'file' },
] as const;

export function RunPage({ uid }: { readonly uid: string }) {
  const { value: run, connection, error } = useStream(apiUrl(['runs', uid]), applyUpdate);
  if (run?.deleted) return <Failure error={{ status: 404, message: `${run.run.name} has been deleted.` }} />;
  if (error) return <Failure error={error} />;
  if (!run) return <Loading />;
  return (
    <>
      <title>{`${run.run.name} · ${STATE_NAMES[run.run.state]} · windlass`}</title>
      <Watching run={run} />
      <ConnectionNotice connection={connection} />
    </>
  );
}

function Watching({ run }: { readonly run: Run }) {
  const { nodes, run: head } = run;
  const { query } = useRoute();
  const split = useRef<HTMLDivElement>(null);
  const isLive = head.finishedAt === undefined && head.state !== 'interrupted';
  const ticking = useNow(isLive ? 500 : 30_000, run.now);
  // Nothing runs while a run has no engine, so its clocks stop at the last thing that happened.
  const now = head.state === 'interrupted' ? run.lastEventAt : ticking;
  const [firstChoice] = useState(() => needingAttention(run)?.key);
  const key = query.node ?? firstChoice;
  const selected = useMemo(() => nodes.find((node) => node.key === key) ?? nodes[0], [nodes, key]);
  const onSelect = (node: string) => amendQuery({ node: node === nodes[0]?.key && !firstChoice ? undefined : node });
  const view = VIEWS.find(({ id }) => id === query.view)?.id ?? 'graph';

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
      const chosen = VIEWS.find(({ id }) => id[0] === event.key);
      if (chosen) amendQuery({ view: chosen.id });
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <div className="run">
      <RunHeader run={run} now={now} today={ticking} onSelect={onSelect} />
      <div className="toolbar">
        <nav className="tabs" aria-label="Views">
          {VIEWS.map(({ id, name, icon }) => (
            <button
              key={id}
              title={`${name} (${id[0]})`}
              aria-current={id === view}
              onClick={() => amendQuery({ view: id })}
            >
              <Icon name={icon} /> {name}
            </button>
          ))}
        </nav>
        <Finder nodes={nodes} selected={selected} onSelect={onSelect} />
      </div>
      {selected ? (
        <div ref={split} className="split">
          <div className="stage">
            {view === 'graph' && <GraphView {...{ run, now, selected, onSelect }} />}
            {view === 'timeline' && <TimelineView {...{ run, now, selected, onSelect }} />}
            {view === 'source' && <SourceView run={run} />}
          </div>
          <Splitter container={split} />
          <NodePanel key={selected.key} node={selected} {...{ run, now, onSelect }} />
        </div>
      ) : (
        <Blank icon="clock" title="The run has not started" />
      )}
    </div>
  );
}
