import { Component, useEffect, type ReactNode } from 'react';
import { apiUrl, withQuery } from './data/api.ts';
import { useAnswer } from './data/hooks.ts';
import { useRoute } from './data/route.ts';
import type { Session } from './data/wire.ts';
import { FormPage } from './pages/form-page.tsx';
import { PastePage } from './pages/paste-page.tsx';
import { RunsPage } from './pages/runs-page.tsx';
import { TemplatesPage } from './pages/templates-page.tsx';
import { RunPage } from './run/run-page.tsx';
import { toggleTheme } from './theme.ts';
import { Icon, IconButton } from './ui/icon.tsx';
import { isTyping } from './ui/keys.ts';
import { Link } from './ui/link.tsx';
import { Failure } from './ui/notices.tsx';

const SECTIONS = [
  ['runs', 'Runs', '/'],
  ['templates', 'Templates', '/templates'],
  ['schedules', 'Schedules', '/schedules'],
] as const;

export function App() {
  const { parts, query } = useRoute();
  const within = (path: string) => withQuery(path, { namespace: query.namespace });
  const [section = 'runs'] = parts;
  const { value: session } = useAnswer<Session>(apiUrl(['session']), section);
  useEffect(() => {
    addEventListener('keydown', focusSearch);
    return () => removeEventListener('keydown', focusSearch);
  }, []);
  return (
    <>
      <header className="top">
        <Link className="brand" href="/" aria-label="windlass">
          <img src="/assets/icon.svg" alt="" /> <span className="optional">windlass</span>
        </Link>
        <nav aria-label="Sections">
          {SECTIONS.map(([id, name, href]) => (
            <Link key={id} href={within(href)} aria-current={id === section}>
              {name}
            </Link>
          ))}
        </nav>
        <Link className="button" href={within('/submit')} aria-label="New run">
          <Icon name="plus" /> <span className="optional">New run</span>
        </Link>
        <IconButton icon="moon" label="Switch between light and dark" onClick={toggleTheme} />
        <form method="post" action="/sign-out">
          <button
            className="icon-button"
            aria-label="Sign out"
            title={`Sign out${session ? ` (${session.subject})` : ''}`}
          >
            <Icon name="exit" />
          </button>
        </form>
      </header>
      <main>
        <Guard key={parts.join('/')}>
          <Content namespaces={session?.namespaces ?? []} />
        </Guard>
      </main>
    </>
  );
}

function Content({ namespaces }: { readonly namespaces: readonly string[] }) {
  const {
    parts: [section = 'runs', uid],
    query,
  } = useRoute();
  if (section === 'runs') return uid ? <RunPage uid={uid} /> : <RunsPage namespaces={namespaces} />;
  if (section === 'templates' || section === 'schedules')
    return <TemplatesPage sort={section} namespaces={namespaces} />;
  if (section !== 'submit') return <Failure error={{ status: 404, message: 'There is no page at this address.' }} />;
  return query.name ? (
    <FormPage key={JSON.stringify(query)} query={query} namespaces={namespaces} />
  ) : (
    <PastePage namespaces={namespaces} />
  );
}

function focusSearch(event: KeyboardEvent): void {
  if (event.key !== '/' || isTyping(event)) return;
  document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]')?.focus();
  event.preventDefault();
}

/** A bug in one view leaves the way to the others open. */
class Guard extends Component<{ readonly children: ReactNode }, { readonly message?: string }> {
  override state: { readonly message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: `This view has a bug: ${error instanceof Error ? error.message : 'no cause was given'}` };
  }

  override render() {
    const { message } = this.state;
    return message ? <Failure error={{ status: 500, message }} /> : this.props.children;
  }
}
