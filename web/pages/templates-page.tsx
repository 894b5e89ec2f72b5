import { useState } from 'react';
import { apiUrl, post, withQuery } from '../data/api.ts';
import { useNow } from '../data/clock.ts';
import { useAction, useAnswer } from '../data/hooks.ts';
import { useRoute } from '../data/route.ts';
import type { Template } from '../data/wire.ts';
import { Icon } from '../ui/icon.tsx';
import { Link } from '../ui/link.tsx';
import { Moment } from '../ui/moment.tsx';
import { Blank, Loading, Problem } from '../ui/notices.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { Table } from '../ui/table.tsx';
import { ListFailure } from './list-failure.tsx';
import { NamespaceFilter } from './namespace-field.tsx';

const TEMPLATE_COLUMNS = [
  ['Name'],
  ['Kind', 'column-medium optional'],
  ['Namespace', 'column-small optional'],
  ['Parameters', 'column-list optional'],
  ['', 'column-actions'],
] as const;
const SCHEDULE_COLUMNS = [
  ['Name'],
  ['Schedule', 'optional'],
  ['Namespace', 'column-small optional'],
  ['Last', 'column-time optional'],
  ['Next', 'column-time'],
  ['', 'column-actions'],
] as const;
const REFRESH_MS = 5000;

const WORDS = {
  templates: {
    title: 'Templates',
    icon: 'file',
    hint: 'WorkflowTemplates, Pipelines and Tasks that you save here can be started from a form.',
  },
  schedules: {
    title: 'Schedules',
    icon: 'clock',
    hint: 'CronWorkflows that you save here fire while the server runs.',
  },
} as const;

export function TemplatesPage({
  sort,
  namespaces,
}: {
  readonly sort: keyof typeof WORDS;
  readonly namespaces: readonly string[];
}) {
  const { query } = useRoute();
  const now = useNow(1000);
  const [search, setSearch] = useState('');
  const [changes, setChanges] = useState(0);
  const { value, error } = useAnswer<Template[]>(
    apiUrl([sort], { namespace: query.namespace }),
    `${Math.floor(now / REFRESH_MS)} ${changes}`,
  );
  const { error: refusal, perform } = useAction();
  const { title, icon, hint } = WORDS[sort];
  const shown = value?.filter(({ name }) => name.includes(search.trim().toLowerCase())) ?? [];
  const pause = ({ namespace, name, schedule }: Template) =>
    perform(() =>
      post(apiUrl(['schedules', namespace, name]), { suspended: !schedule?.suspended }).then(() =>
        setChanges(changes + 1),
      ),
    );
  return (
    <div className="page">
      <title>{`${title} · windlass`}</title>
      <header className="page-head">
        <h1>{title}</h1>
        <SearchBox label="Name" shortcut="/" value={search} onChange={setSearch} />
        <NamespaceFilter namespaces={namespaces} />
      </header>
      <Problem>{refusal ?? (value && error?.message)}</Problem>
      {!value && (error ? <ListFailure error={error} namespaces={namespaces} /> : <Loading />)}
      {value?.length === 0 && (
        <Blank icon={icon} title={`No ${sort} yet`}>
          <p>{hint}</p>
          <Link className="button primary" href="/submit">
            Paste some YAML
          </Link>
        </Blank>
      )}
      {!!value?.length && shown.length === 0 && <Blank icon="search" title="Nothing has that name" />}
      {shown.length > 0 && (
        <Table label={title} columns={sort === 'templates' ? TEMPLATE_COLUMNS : SCHEDULE_COLUMNS}>
          {shown.map((template) => (
            <Row key={addressOf(template)} template={template} now={now} onPause={pause} />
          ))}
        </Table>
      )}
    </div>
  );
}

function addressOf({ kind, namespace, name }: Template): string {
  return withQuery('/submit', { kind, namespace, name });
}

function Row({
  template,
  now,
  onPause,
}: {
  readonly template: Template;
  readonly now: number;
  readonly onPause: (template: Template) => void;
}) {
  const { name, kind, namespace, description, parameters, selector, schedule } = template;
  return (
    <tr>
      <td>
        <div className="cell">
          <Icon name={schedule ? 'clock' : 'file'} />
          <Link className="row-link clipped" href={addressOf(template)}>
            {name}
          </Link>
          <span className="quiet clipped optional">{description}</span>
        </div>
      </td>
      <td className="optional">
        {schedule ? (
          <>
            <code>{schedule.expressions.join(', ')}</code> {schedule.timezone}
          </>
        ) : (
          kind
        )}
        {schedule?.problem && (
          <span className="field-problem" title={schedule.problem}>
            {' '}
            {schedule.problem}
          </span>
        )}
      </td>
      <td className="optional">{namespace || '–'}</td>
      {schedule ? (
        <>
          <td className="column-time optional">
            <Moment time={schedule.lastAt} now={now} />
          </td>
          <td className="column-time">{schedule.suspended ? 'Paused' : <Moment time={schedule.nextAt} now={now} />}</td>
        </>
      ) : (
        <td className="optional">
          <code>{parameters.map((parameter) => parameter.name).join(', ')}</code>
        </td>
      )}
      <td className="column-actions">
        {schedule ? (
          <button className="button small" onClick={() => onPause(template)}>
            {schedule.suspended ? 'Resume' : 'Pause'}
          </button>
        ) : (
          <Link className="button small" aria-label={`Start ${name}`} href={addressOf(template)}>
            Start
          </Link>
        )}
        <Link
          className="button small optional"
          aria-label={`History of ${name}`}
          href={withQuery('/', { search: selector, namespace })}
        >
          History
        </Link>
      </td>
    </tr>
  );
}
