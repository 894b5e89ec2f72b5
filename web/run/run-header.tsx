import { useState } from 'react';
import { apiUrl, post, withQuery } from '../data/api.ts';
import { useAction } from '../data/hooks.ts';
import { navigate, runAddress } from '../data/route.ts';
import type { RunHead } from '../data/wire.ts';
import { formatDuration } from '../model/format.ts';
import { hasFailed, needingAttention, type Run } from '../model/run.ts';
import { Confirm, type Question } from '../ui/confirm.tsx';
import { Icon, IconButton, type IconName } from '../ui/icon.tsx';
import { Link } from '../ui/link.tsx';
import { Moment } from '../ui/moment.tsx';
import { STATE_NAMES, StateMark } from '../ui/state-mark.tsx';

interface Props {
  readonly run: Run;
  /** The run's own clock, which stands while it has no engine. */
  readonly now: number;
  readonly today: number;
  readonly onSelect: (key: string) => void;
}

type Verb = 'suspend' | 'resume' | 'continue' | 'stop' | 'terminate' | 'retry' | 'resubmit' | 'delete';

const VERBS: Readonly<Record<Verb, { readonly name: string; readonly icon: IconName; readonly warning?: string }>> = {
  suspend: { name: 'Pause', icon: 'pause' },
  resume: { name: 'Resume', icon: 'play' },
  continue: { name: 'Continue here', icon: 'play' },
  stop: {
    name: 'Stop',
    icon: 'stop',
    warning: 'Running tasks are interrupted. Exit handlers and finally tasks still run.',
  },
  terminate: {
    name: 'Terminate',
    icon: 'close',
    warning: 'Everything ends at once. Exit handlers and finally tasks don’t run.',
  },
  retry: { name: 'Retry', icon: 'retry' },
  resubmit: { name: 'Run again', icon: 'play' },
  delete: { name: 'Delete', icon: 'trash', warning: 'Its history, logs and stored files are removed for good.' },
};

const REQUESTS = { suspend: 'Paused', stop: 'Stopping', terminate: 'Terminating' };

function verbsFor({ run, request }: Run): Verb[] {
  if (run.finishedAt !== undefined) return hasFailed(run) ? ['delete', 'resubmit', 'retry'] : ['delete', 'resubmit'];
  if (run.state === 'interrupted') return ['delete', 'terminate', 'continue'];
  if (request === 'stop' || request === 'terminate') return ['terminate'];
  if (request === 'suspend') return ['resume', 'stop', 'terminate'];
  return run.state === 'running' ? ['suspend', 'stop', 'terminate'] : ['stop', 'terminate'];
}

export function RunHeader({ run, now, today, onSelect }: Props) {
  const { uid, name, kind, namespace, state, origin, createdAt, finishedAt } = run.run;
  const [question, setQuestion] = useState<Question>();
  const { busy, error, perform, dismiss } = useAction();
  const act = (verb: Verb) =>
    perform(async () => {
      const after = await post<RunHead>(apiUrl(['runs', uid, verb]));
      if (verb === 'delete') navigate('/');
      else if (after.uid !== uid) navigate(runAddress(after.uid));
    });
  const ask = (verb: Verb) => {
    const { name: word, warning } = VERBS[verb];
    if (warning) setQuestion({ title: `${word} ${name}?`, text: warning, verb: word, onConfirm: () => act(verb) });
    else act(verb);
  };
  const approval = state === 'suspended' ? needingAttention(run) : undefined;
  return (
    <>
      <header className="run-head">
        <div className="run-title">
          <h1 className="clipped">{name}</h1>
          <span className="badge" data-state={state} role="status">
            <span aria-hidden>
              <StateMark state={state} />
            </span>
            {run.request && state !== 'interrupted' ? REQUESTS[run.request] : STATE_NAMES[state]}
          </span>
        </div>
        <p className="run-facts">
          <span>{origin ? `${kind} of ${origin}` : kind}</span>
          <Link href={withQuery('/', { namespace })} title="The runs of this namespace">
            {namespace}
          </Link>
          <Moment time={createdAt} now={today} />
          <span>{formatDuration((finishedAt ?? now) - createdAt)}</span>
        </p>
        <div className="actions">
          {verbsFor(run).map((verb) => (
            <button
              key={verb}
              className={['retry', 'resume', 'continue'].includes(verb) ? 'button primary' : 'button'}
              disabled={busy}
              onClick={() => ask(verb)}
            >
              <Icon name={VERBS[verb].icon} /> {VERBS[verb].name}
            </button>
          ))}
          {approval && (
            <button className="button primary" onClick={() => onSelect(approval.key)}>
              Review
            </button>
          )}
        </div>
      </header>
      {state === 'interrupted' && (
        <p className="banner">
          The engine that ran this has gone. Continue it on this server, or with{' '}
          <code>windlass resume {uid.slice(0, 8)}</code>.
        </p>
      )}
      {error && (
        <div className="banner failure" role="alert">
          <span>{error}</span>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
      {question && <Confirm question={question} onClose={() => setQuestion(undefined)} />}
    </>
  );
}
