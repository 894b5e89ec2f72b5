// What is shown in place of content: nothing yet, nothing at all, or a failure.
import type { ReactNode } from 'react';
import type { ApiError } from '../data/api.ts';
import type { Connection } from '../data/follow.ts';
import { Icon, type IconName } from './icon.tsx';
import { Link } from './link.tsx';

interface BlankProps {
  readonly icon: IconName;
  readonly title: string;
  readonly children?: ReactNode;
}

export function Blank({ icon, title, children }: BlankProps) {
  return (
    <div className="blank">
      <span className="blank-icon">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

const TITLES = new Map([
  [0, 'No connection'],
  [403, 'You may not see this'],
  [404, 'Not found'],
]);

export function Failure({ error }: { readonly error: Pick<ApiError, 'status' | 'message'> }) {
  return (
    <Blank icon="warning" title={TITLES.get(error.status) ?? 'That didn’t work'}>
      <p role="alert">{error.message}</p>
      {error.status === 404 ? (
        <Link className="button" href="/">
          See all runs
        </Link>
      ) : (
        <button className="button" onClick={() => location.reload()}>
          Try again
        </button>
      )}
    </Blank>
  );
}

export function Loading({ rows = 6 }: { readonly rows?: number }) {
  return (
    <div className="loading" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, index) => (
        <span key={index} />
      ))}
    </div>
  );
}

export function ConnectionNotice({ connection }: { readonly connection: Connection }) {
  if (connection.state !== 'lost') return null;
  return (
    <div className="toast" role="status">
      <Icon name="warning" /> Disconnected, so this may be out of date. Trying again…
    </div>
  );
}

export function Problem({ children }: { readonly children: ReactNode }) {
  return children ? (
    <p className="problem" role="alert">
      {children}
    </p>
  ) : null;
}
