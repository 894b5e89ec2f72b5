import { useLayoutEffect, useMemo, useRef, useState, type CSSProperties } from 'react';
import type { Connection } from '../data/follow.ts';
import { counted, formatTimeOfDay } from '../model/format.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { SearchBox, stepFrom } from '../ui/search-box.tsx';
import { useWindow } from '../ui/size.ts';
import type { Pen } from './ansi.ts';
import { patternFor, piecesOf, type LogLine } from './log-buffer.ts';
import { useLog } from './use-log.ts';

interface Props {
  readonly url: string;
  readonly view: string;
  /** Nothing more will be printed. */
  readonly isOver: boolean;
  /** The node's name, which labels needn't repeat. */
  readonly name: string;
  /** Shows only this container's lines. */
  readonly container?: string;
}

const LINE_HEIGHT = 19;
const WIDEST_LABEL = 26;

export function LogView({ url, view, isOver, name, container }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { buffer, total, connection } = useLog(url, view, isOver);
  const [search, setSearch] = useState('');
  /** The number of the line that the search is on. */
  const [found, setFound] = useState<number>();
  const [isPinned, setPinned] = useState(true);
  const [showsTimes, setShowsTimes] = useState(false);
  const lines = useMemo(
    () => (total === 0 ? [] : buffer.lines.filter((line) => line.container === (container ?? line.container))),
    [buffer, total, container],
  );
  const pattern = useMemo(() => patternFor(search), [search]);
  const matches = useMemo(() => matchesIn(lines, pattern), [lines, pattern]);
  const { first, last, reveal } = useWindow(element, lines.length, LINE_HEIGHT);
  useLayoutEffect(() => {
    if (isPinned) element.current?.scrollTo({ top: element.current.scrollHeight });
  }, [isPinned, lines]);

  const goTo = (index: number | undefined) => {
    setFound(lines[index ?? -1]?.number);
    if (index === undefined) return;
    setPinned(false);
    reveal(index);
  };
  const position = matches.findIndex((index) => lines[index]?.number === found);
  const shortened = (label: string) => (label.startsWith(`${name}/`) ? label.slice(name.length + 1) : label);
  const widest = [...buffer.labels].reduce((most, label) => Math.max(most, shortened(label).length), 0);
  const labelWidth = buffer.labels.size > 1 ? Math.min(WIDEST_LABEL, widest) : 0;
  const dropped = (buffer.lines[0]?.number ?? 1) - 1;
  return (
    <section className="logs" aria-label="Logs">
      <header className="pane-head">
        <h3>Logs</h3>
        <span className="quiet clipped">
          {total > 0 && counted(container ? lines.length : total, 'line')}
          {dropped > 0 && `; the first ${dropped.toLocaleString('en')} are only in the download`}
        </span>
        <SearchBox
          label="Search the log"
          value={search}
          matches={{
            position,
            count: matches.length,
            onStep: (by) => goTo(stepFrom(matches, position, by)),
          }}
          onChange={(text) => {
            setSearch(text);
            goTo(matchesIn(lines, patternFor(text))[0]);
          }}
        />
        <IconButton icon="clock" label="Show times" pressed={showsTimes} onClick={() => setShowsTimes(!showsTimes)} />
        <a className="icon-button" href={`${url}.txt`} download aria-label="Download the log" title="Download the log">
          <Icon name="download" />
        </a>
      </header>
      <div
        ref={element}
        className="log-lines"
        role="log"
        aria-live="off"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) =>
          setPinned(scrollTop + clientHeight >= scrollHeight - LINE_HEIGHT)
        }
      >
        {lines.length === 0 && <p className="log-empty">{whyEmpty(connection)}</p>}
        <div className="lines" style={{ height: lines.length * LINE_HEIGHT, paddingTop: first * LINE_HEIGHT }}>
          {lines.slice(first, last).map((line) => (
            <div key={line.number} className="line-of-text" data-marked={line.number === found}>
              <span className="line-number" style={{ width: `${String(total).length}ch` }}>
                {line.number}
              </span>
              {showsTimes && <span className="log-label">{formatTimeOfDay(line.at)}</span>}
              {labelWidth > 0 && (
                <span className="log-label clipped" style={{ width: `${labelWidth}ch` }} title={line.label}>
                  {shortened(line.label)}
                </span>
              )}
              <span>
                {piecesOf(line, pattern).map(({ text, pen, isMatch }, index) =>
                  isMatch ? (
                    <mark key={index}>{text}</mark>
                  ) : (
                    <span key={index} style={styleOf(pen)}>
                      {text}
                    </span>
                  ),
                )}
              </span>
            </div>
          ))}
        </div>
      </div>
      {!isPinned && connection.state === 'live' && (
        <button className="button log-follow" onClick={() => setPinned(true)}>
          <Icon name="down" /> Follow
        </button>
      )}
    </section>
  );
}

function matchesIn(lines: readonly LogLine[], pattern: RegExp | undefined): number[] {
  return pattern ? [...lines.keys()].filter((index) => (lines[index]?.text.search(pattern) ?? -1) >= 0) : [];
}

function whyEmpty(connection: Connection): string {
  if (connection.state === 'refused') return connection.error.message;
  return { connecting: '', live: 'Waiting for output…', lost: 'Waiting for output…', ended: 'Nothing was printed.' }[
    connection.state
  ];
}

function styleOf({ color, background, bold, dim, italic, underline, inverse }: Pen): CSSProperties {
  const behind = inverse ? (color ?? 'var(--text)') : background;
  return {
    color: inverse ? (background ?? 'var(--surface)') : color,
    // The theme's colours are made for text, so a background is only a tint of one.
    backgroundColor: behind && !inverse ? `color-mix(in srgb, ${behind} 28%, transparent)` : behind,
    fontWeight: bold ? 700 : undefined,
    opacity: dim ? 0.65 : undefined,
    fontStyle: italic ? 'italic' : undefined,
    textDecoration: underline ? 'underline' : undefined,
  };
}
