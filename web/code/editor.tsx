import { useMemo, useState, type RefObject } from 'react';
import type { Finding } from '../data/wire.ts';
import { useSize } from '../ui/size.ts';
import { CODE_LINE_HEIGHT } from './source-view.tsx';
import { Yaml } from './yaml.tsx';

interface Props {
  readonly ref: RefObject<HTMLTextAreaElement | null>;
  readonly text: string;
  readonly findings: readonly Finding[];
  readonly onChange: (text: string) => void;
}

/** A plain text area with clear letters, over a coloured copy of the lines in view that carries the findings. */
export function Editor({ ref, text, findings, onChange }: Props) {
  const [scroll, setScroll] = useState({ left: 0, top: 0 });
  const { height } = useSize(ref);
  const lines = useMemo(() => text.split('\n'), [text]);
  const first = Math.max(0, Math.floor(scroll.top / CODE_LINE_HEIGHT) - 1);
  const shown = lines.slice(first, first + Math.ceil(height / CODE_LINE_HEIGHT) + 2);
  return (
    <div className="editor">
      <div className="editor-copy" aria-hidden style={{ top: first * CODE_LINE_HEIGHT - scroll.top }}>
        {shown.map((line, index) => {
          const number = first + index + 1;
          const here = findings.filter((finding) => finding.line === number);
          const worst = here.find(({ severity }) => severity === 'error') ?? here[0];
          return (
            <div key={number} className="editor-line" data-severity={worst?.severity}>
              <span className="line-number">{number}</span>
              <span className="editor-text" style={{ marginLeft: -scroll.left }}>
                <Yaml line={line} />
                {here.map(({ column = 1, endLine, endColumn }, at) => {
                  const end = endLine === number && endColumn ? endColumn : line.length + 1;
                  return (
                    <span key={at} className="squiggle" style={{ left: `${column - 1}ch` }}>
                      {' '.repeat(Math.max(1, end - column))}
                    </span>
                  );
                })}
                {worst && <span className="editor-note">{worst.message}</span>}
              </span>
            </div>
          );
        })}
      </div>
      <textarea
        ref={ref}
        aria-label="YAML"
        placeholder="Paste a Workflow, a PipelineRun or a TaskRun to run it, or templates to save them."
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onScroll={({ currentTarget }) => setScroll({ left: currentTarget.scrollLeft, top: currentTarget.scrollTop })}
      />
    </div>
  );
}

export function moveCursor(area: HTMLTextAreaElement, { line = 1, column = 1 }: Finding): void {
  const offset = area.value.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  area.focus();
  area.setSelectionRange(offset, offset);
  area.scrollTo({ top: line * CODE_LINE_HEIGHT - area.clientHeight / 2 });
}
