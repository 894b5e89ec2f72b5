import { Yaml } from '../code/yaml.tsx';
import { amendQuery } from '../data/route.ts';
import type { Explanation, NodeLink, Place, Reason, Trace } from '../data/wire.ts';

const MOST_REASONS = 20;

type Select = (key: string) => void;

interface WhyProps {
  readonly explanation?: Explanation;
  /** What the engine said, for when there is no more to tell. */
  readonly message?: string;
  readonly isFailure: boolean;
  readonly onSelect: Select;
}

/** What decided the node's fate comes first. What merely held is folded away. */
export function Why({ explanation, message, isFailure, onSelect }: WhyProps) {
  const { reasons = [], place, unknown = [] } = explanation ?? {};
  const found = reasons.filter(({ decisive }) => decisive);
  const decisive: readonly Reason[] = found.length === 0 && message ? [{ kind: 'fault', text: message }] : found;
  const others = reasons.filter((reason) => !reason.decisive);
  if (decisive.length + others.length === 0 && !place) return null;
  return (
    <section className="why" aria-label="Explanation">
      {decisive.length > 0 && (
        <div className="decisive" data-failure={isFailure}>
          <Reasons reasons={decisive} onSelect={onSelect} />
        </div>
      )}
      {!decisive.some((reason) => reason.place) && <SourceLine place={place} />}
      {others.length + unknown.length > 0 && (
        <details className="origin">
          <summary>{decisive.length > 0 ? 'What else led here' : 'What led here'}</summary>
          <Reasons reasons={others} onSelect={onSelect} />
          {unknown.map((text) => (
            <p key={text} className="reason">
              {text}
            </p>
          ))}
        </details>
      )}
    </section>
  );
}

function Reasons({ reasons, onSelect }: { readonly reasons: readonly Reason[]; readonly onSelect: Select }) {
  const shown = reasons.slice(0, MOST_REASONS).map(({ text, node, place, values = [] }, index) => (
    <div key={index} className="reason">
      <p>
        {text.replace(/^(?:its?|the|an?|no) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}{' '}
        <Jump node={node} onSelect={onSelect} />
      </p>
      <SourceLine place={place} />
      {values.map((trace, at) => (
        <Step key={at} trace={trace} onSelect={onSelect} />
      ))}
    </div>
  ));
  return (
    <>
      {shown}
      {reasons.length > MOST_REASONS && <p className="reason">and {reasons.length - MOST_REASONS} more</p>}
    </>
  );
}

function Jump({ node, onSelect }: { readonly node?: NodeLink; readonly onSelect: Select }) {
  return (
    node && (
      <button className="text-link" onClick={() => onSelect(node.key)} title={node.path}>
        Go to it
      </button>
    )
  );
}

function SourceLine({ place }: { readonly place?: Place }) {
  if (place?.line === undefined) return null;
  const { file, line, text } = place;
  return (
    <button
      className="source-line"
      title={`Open ${file} at line ${line}`}
      onClick={() => amendQuery({ view: 'source', file, line: String(line) })}
    >
      <span className="quiet clipped">
        {file.slice(file.lastIndexOf('/') + 1)}:{line}
      </span>
      {text && (
        <code className="clipped">
          <Yaml line={text} />
        </code>
      )}
    </button>
  );
}

/** Where a value came from, in a few words that open to the whole way. */
export function Origin({ trace, onSelect }: { readonly trace: Trace; readonly onSelect: Select }) {
  const { how, node, place, from } = trace;
  if (from.length === 0 && place?.line === undefined && !node) return <p className="origin">{how}</p>;
  return (
    <details className="origin">
      <summary>{how}</summary>
      <Jump node={node} onSelect={onSelect} />
      <SourceLine place={place} />
      {from.map((earlier, index) => (
        <Step key={index} trace={earlier} onSelect={onSelect} />
      ))}
    </details>
  );
}

function Step({ trace, onSelect }: { readonly trace: Trace; readonly onSelect: Select }) {
  return (
    <div className="trace">
      <code>
        <span className="quiet">{trace.name}</span>
        {trace.value !== undefined && ` = ${trace.value}${trace.length ? '…' : ''}`}
      </code>
      <Origin trace={trace} onSelect={onSelect} />
    </div>
  );
}
