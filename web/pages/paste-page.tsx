import { useMemo, useRef, useState } from 'react';
import { Editor, moveCursor } from '../code/editor.tsx';
import { useRoute } from '../data/route.ts';
import { counted } from '../model/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Link } from '../ui/link.tsx';
import { Problem } from '../ui/notices.tsx';
import { EXAMPLE } from './example.ts';
import { NamespaceField } from './namespace-field.tsx';
import { Findings, useSubmitting } from './submitting.tsx';

export function PastePage({ namespaces }: { readonly namespaces: readonly string[] }) {
  const area = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState('');
  const [namespace, setNamespace] = useState(useRoute().query.namespace ?? 'default');
  const submission = useMemo(() => (text.trim() ? { namespace, text } : undefined), [namespace, text]);
  const { verdict, isCurrent, busy, error, onSubmit } = useSubmitting(submission);
  const { findings = [], action = 'start' } = verdict ?? {};
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return (
    <form
      className="page paste"
      onSubmit={onSubmit}
      onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && onSubmit(event)}
    >
      <title>New run · windlass</title>
      <header className="page-head">
        <h1>New run</h1>
        <p className="quiet">
          From YAML, or{' '}
          <Link className="text-link" href="/templates">
            from a template
          </Link>
        </p>
        {!text && (
          <button type="button" className="button" onClick={() => setText(EXAMPLE)}>
            Use an example
          </button>
        )}
      </header>
      <Editor ref={area} text={text} findings={findings.filter(({ file }) => !file)} onChange={setText} />
      <Findings findings={findings} onChoose={(finding) => area.current && moveCursor(area.current, finding)} />
      <Problem>{error}</Problem>
      <footer className="form-foot">
        <p className="quiet" role="status">
          {submission && (!isCurrent ? 'Checking…' : errors > 0 ? counted(errors, 'error') : 'No errors')}
        </p>
        <NamespaceField namespaces={namespaces} value={namespace} onChange={setNamespace} />
        <button className="button primary" disabled={busy || !submission || (isCurrent && errors > 0)}>
          <Icon name={action === 'save' ? 'check' : 'play'} /> {action === 'save' ? 'Save' : 'Start'}
        </button>
      </footer>
    </form>
  );
}
