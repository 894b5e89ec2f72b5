import { useEffect, useState } from 'react';
import { apiUrl, withQuery, type Query } from '../data/api.ts';
import { useNow } from '../data/clock.ts';
import { useStream } from '../data/hooks.ts';
import { amendQuery, runAddress, useRoute } from '../data/route.ts';
import type { RunHead, RunList } from '../data/wire.ts';
import { formatDuration } from '../model/format.ts';
import { Choice } from '../ui/choice.tsx';
import { Icon } from '../ui/icon.tsx';
import { Link } from '../ui/link.tsx';
import { Moment } from '../ui/moment.tsx';
import { Blank, ConnectionNotice, Loading } from '../ui/notices.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { STATE_NAMES, StateMark } from '../ui/state-mark.tsx';
import { Table } from '../ui/table.tsx';
import { ListFailure } from './list-failure.tsx';
import { NamespaceFilter } from './namespace-field.tsx';

const STATES = [
  ['', 'All'],
  ['active', 'Active'],
  ['suspended', 'Suspended'],
  ['failed', 'Failed'],
  ['succeeded', 'Succeeded'],
] as const;
const KINDS = ['Workflow', 'PipelineRun', 'TaskRun'];
const COLUMNS = [
  ['Name'],
  ['State', 'column-small'],
  ['Kind', 'column-small optional'],
  ['Namespace', 'column-small optional'],
  ['Started', 'column-time'],
  ['Duration', 'column-time'],
] as const;
const TYPING_MS = 150;

const latest = (_: RunList | undefined, list: RunList) => list;
const narrow = (change: Query) => amendQuery({ ...change, after: undefined });

export function RunsPage({ namespaces }: { readonly namespaces: readonly string[] }) {
  const { query } = useRoute();
  const { search = '', state = '', kind, namespace, after } = query;
  const [settled, setSettled] = useState(search);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(search), TYPING_MS);
    return () => clearTimeout(timer);
  }, [search]);
  // No run has "=" in its name, so such a search is a label selector.
  const wanted = settled.includes('=') ? { labels: settled } : { name: settled.trim() };
  const url = apiUrl(['runs'], { ...wanted, state, kind, namespace, after });
  const { value: list, connection, error } = useStream(url, latest);
  return (
    <div className="page">
      <title>Runs · windlass</title>
      <header className="page-head">
        <h1>Runs</h1>
        <div className="segments" role="group" aria-label="State">
          {STATES.map(([id, name]) => (
            <button key={id} aria-pressed={id === state} onClick={() => narrow({ state: id })}>
              {name}
            </button>
          ))}
        </div>
        <SearchBox
          label="Name, or label=value"
          shortcut="/"
          value={search}
          onChange={(text) => narrow({ search: text })}
        />
        <Choice label="Kind" any="All kinds" options={KINDS} value={kind} onChange={(text) => narrow({ kind: text })} />
        <NamespaceFilter namespaces={namespaces} />
      </header>
      {error ? (
        <ListFailure error={error} namespaces={namespaces} />
      ) : list ? (
        <Runs list={list} query={query} />
      ) : (
        <Loading />
      )}
      {list && <ConnectionNotice connection={connection} />}
    </div>
  );
}

function Runs({ list: { runs, next, now: heard }, query }: { readonly list: RunList; readonly query: Query }) {
  const now = useNow(1000, heard);
  if (runs.length === 0 && Object.keys(query).length > 0) {
    return (
      <Blank icon="search" title="No run matches">
        <Link className="button" href="/">
          Clear the filters
        </Link>
      </Blank>
    );
  }
  if (runs.length === 0) {
    return (
      <Blank icon="graph" title="No runs yet">
        <p>Start one here, or from a terminal. It shows up as soon as it begins.</p>
        <code className="command">windlass run pipeline.yaml</code>
        <Link className="button primary" href="/submit">
          Paste some YAML
        </Link>
      </Blank>
    );
  }
  return (
    <>
      <Table label="Runs" columns={COLUMNS}>
        {runs.map((run) => (
          <Row key={run.uid} run={run} now={now} />
        ))}
      </Table>
      <nav className="paging" aria-label="Pages">
        {query.after && (
          <Link className="button" href={withQuery('/', { ...query, after: undefined })}>
            <Icon name="left" /> Newest
          </Link>
        )}
        {next && (
          <Link className="button" href={withQuery('/', { ...query, after: next })}>
            Older <Icon name="right" />
          </Link>
        )}
      </nav>
    </>
  );
}

function Row({ run, now }: { readonly run: RunHead; readonly now: number }) {
  const { uid, name, origin, state, kind, namespace, createdAt, finishedAt } = run;
  return (
    <tr>
      <td>
        <div className="cell">
          <StateMark state={state} />
          <Link className="row-link clipped" href={runAddress(uid)}>
            {name}
          </Link>
          <span className="quiet clipped optional">{origin && !name.startsWith(origin) && origin}</span>
        </div>
      </td>
      <td className="state-word" data-state={state}>
        {STATE_NAMES[state]}
      </td>
      <td className="optional">{kind}</td>
      <td className="optional">{namespace}</td>
      <td className="column-time">
        <Moment time={createdAt} now={now} />
      </td>
      <td className="column-time">{state === 'interrupted' ? '–' : formatDuration((finishedAt ?? now) - createdAt)}</td>
    </tr>
  );
}
