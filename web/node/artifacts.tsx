import { useState } from 'react';
import { apiUrl } from '../data/api.ts';
import { useAnswer } from '../data/hooks.ts';
import type { ArtifactHead, ArtifactPreview } from '../data/wire.ts';
import { formatSize } from '../model/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Loading, Problem } from '../ui/notices.tsx';
import { Section } from './sections.tsx';

interface Props {
  readonly artifacts: readonly ArtifactHead[];
  readonly path: readonly string[];
  readonly view: string;
}

export function Artifacts({ artifacts, path, view }: Props) {
  const [open, setOpen] = useState<string>();
  return (
    <Section title="Artifacts" count={artifacts.length}>
      {artifacts.map(({ name, direction, place, deleted }) => {
        const [id, parts] = [`${direction}/${name}`, [...path, direction, name]];
        return (
          <div key={id} className="artifact">
            <button
              className="item"
              title={place}
              disabled={deleted}
              aria-expanded={open === id}
              onClick={() => setOpen(open === id ? undefined : id)}
            >
              <Icon name={open === id ? 'down' : 'right'} />
              <span className="clipped">{name}</span>
              <span className="item-note">{deleted ? `${direction}, deleted` : direction}</span>
            </button>
            {!deleted && <Download name={name} href={apiUrl(parts, { view })} />}
            {open === id && <Preview parts={parts} view={view} />}
          </div>
        );
      })}
    </Section>
  );
}

function Download({ name, href }: { readonly name: string; readonly href: string }) {
  return (
    <a className="icon-button" href={href} download aria-label={`Download ${name}`} title="Download">
      <Icon name="download" />
    </a>
  );
}

function Preview({
  parts,
  view,
  path = '',
}: {
  readonly parts: readonly string[];
  readonly view: string;
  readonly path?: string;
}) {
  const { value, error } = useAnswer<ArtifactPreview>(apiUrl([...parts, 'preview'], { view, path }));
  const [open, setOpen] = useState<string>();
  if (!value) return <div className="preview">{error ? <Problem>{error.message}</Problem> : <Loading rows={2} />}</div>;
  const { files, size, more } = value;
  // An artifact that is stored as a folder has no size, and each of its entries is fetched by itself.
  if (size === undefined) {
    return (
      <div className="preview">
        {files.map(({ name }) => (
          <div key={name} className="artifact">
            <button
              className="item"
              aria-expanded={open === name}
              onClick={() => setOpen(open === name ? undefined : name)}
            >
              <Icon name={open === name ? 'down' : 'right'} /> <span className="clipped">{name}</span>
            </button>
            <Download name={name} href={apiUrl(parts, { view, path: path + name })} />
            {open === name && <Preview parts={parts} view={view} path={path + name} />}
          </div>
        ))}
        {more && <p className="quiet">The download has more files.</p>}
      </div>
    );
  }
  return (
    <div className="preview">
      {files.map(({ name, text, cut }) => (
        <details key={name} open={files.length === 1}>
          <summary hidden={files.length === 1 && path.endsWith(name)}>{name}</summary>
          {text === undefined ? (
            <p className="quiet">This isn’t text.</p>
          ) : (
            <pre tabIndex={0}>{text + (cut ? '\n…' : '')}</pre>
          )}
        </details>
      ))}
      <p className="quiet">
        {formatSize(size)} as stored{more && '; the download has more files'}
      </p>
    </div>
  );
}
