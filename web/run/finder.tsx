import { useMemo, useState } from 'react';
import { tally, tasksOf, type Nodes, type RunNode } from '../model/run.ts';
import { SearchBox, stepFrom } from '../ui/search-box.tsx';
import { STATE_NAMES, StateMark } from '../ui/state-mark.tsx';

interface Props {
  readonly nodes: Nodes;
  readonly selected: RunNode | undefined;
  readonly onSelect: (key: string) => void;
}

/** Steps through the tasks in one state, or those with some text in their name. */
export function Finder({ nodes, selected, onSelect }: Props) {
  const [search, setSearch] = useState('');
  const counts = useMemo(() => tally(tasksOf(nodes)), [nodes]);
  const matches = useMemo(() => {
    const wanted = search.toLowerCase();
    return wanted ? nodes.filter(({ name, parent }) => parent >= 0 && name.toLowerCase().includes(wanted)) : [];
  }, [nodes, search]);
  const positionIn = (some: Nodes) => some.findIndex(({ id }) => id === selected?.id);
  const step = (some: Nodes, by: 1 | -1) => {
    const next = stepFrom(some, positionIn(some), by);
    if (next) onSelect(next.key);
  };
  return (
    <>
      <div className="tally">
        {counts.map(([state, some]) => (
          <button key={state} title="Go to the next" onClick={() => step(some, 1)}>
            <span aria-hidden>
              <StateMark state={state} />
            </span>
            {some.length.toLocaleString('en')} <span className="tally-word">{STATE_NAMES[state].toLowerCase()}</span>
          </button>
        ))}
      </div>
      <SearchBox
        label="Find a task"
        shortcut="/"
        value={search}
        onChange={setSearch}
        matches={{ position: positionIn(matches), count: matches.length, onStep: (by) => step(matches, by) }}
      />
    </>
  );
}
