import { useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { apiUrl } from '../data/api.ts';
import { useAnswer } from '../data/hooks.ts';
import { amendQuery, useRoute } from '../data/route.ts';
import type { SourceFile } from '../data/wire.ts';
import type { Run } from '../model/run.ts';
import { Blank, Failure, Loading } from '../ui/notices.tsx';
import { useWindow } from '../ui/size.ts';
import { Yaml } from './yaml.tsx';

export const CODE_LINE_HEIGHT = 19;

export function SourceView({ run }: { readonly run: Run }) {
  const { query } = useRoute();
  const { value: files, error } = useAnswer<SourceFile[]>(apiUrl(['runs', run.run.uid, 'sources'], { view: run.view }));
  if (!files) return error ? <Failure error={error} /> : <Loading />;
  const file = files.find(({ name }) => name === query.file) ?? files[0];
  if (!file) return <Blank icon="file" title="No files were kept for this run" />;
  return (
    <div className="source">
      <nav className="source-files" aria-label="Files">
        {files.map(({ name }, index) => (
          <button
            key={index}
            className="item"
            title={name}
            aria-pressed={name === file.name}
            onClick={() => amendQuery({ file: name, line: undefined })}
          >
            <span className="clipped">{name.split('/').slice(-2).join('/')}</span>
          </button>
        ))}
      </nav>
      <Lines key={file.name} file={file} marked={file.name === query.file ? Number(query.line) : undefined} />
    </div>
  );
}

function Lines({ file, marked }: { readonly file: SourceFile; readonly marked?: number }) {
  const element = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => file.text.replace(/\n$/, '').split('\n'), [file]);
  const { first, last, reveal } = useWindow(element, lines.length, CODE_LINE_HEIGHT);
  const revealMarked = useEffectEvent(() => marked && reveal(marked - 1));
  useEffect(() => void revealMarked(), [marked]);
  return (
    <div ref={element} className="log-lines" role="region" aria-label={file.name} tabIndex={0}>
      <div className="lines" style={{ height: lines.length * CODE_LINE_HEIGHT, paddingTop: first * CODE_LINE_HEIGHT }}>
        {lines.slice(first, last).map((line, index) => (
          <div key={first + index} className="line-of-text" data-marked={first + index + 1 === marked}>
            <span className="line-number" style={{ width: `${String(lines.length).length}ch` }}>
              {first + index + 1}
            </span>
            <span>
              <Yaml line={line} />
            </span>
          </div>
        ))}
      </div>
    </div>
  );
}
