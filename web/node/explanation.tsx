import { Yaml } from '../code/yaml.tsx';
import { amendQuery } from '../data/route.ts';
import type { Explanation, NodeLink, Place, Trace } from '../data/wire.ts';

type Select = (key: string) => void;

interface WhyProps {
  readonly explanation?: Explanation;
  /** What the engine said, for when there is no more to tell. */
  readonly message?: string;
  readonly isFailure: boolean;
  readonly onSelect: Select;
}

export function Why({ explanation, message, isFailure, onSelect }: WhyProps) {
  const { reasons = [], place, unknown = [] } = explanation ?? {};
  const showsMessage = message && !reasons.some(({ decisive }) => decisive);
  if (!showsMessage && reasons.length === 0 && !place) return null;
  return (
    <section className="why" aria-label="Explanation">
      {showsMessage && (
        <p className="reason" data-failure={isFailure} data-decisive>
          {message}
        </p>
      )}
      {reasons.map((reason, index) => (
        <div key={index} className="reason" data-failure={isFailure} data-decisive={reason.decisive}>
          <p>
            {reason.text} <Jump node={reason.node} onSelect={onSelect} />
          </p>
          <SourceLine place={reason.place} />
          {reason.values?.map((trace, at) => (
            <Step key={at} trace={trace} onSelect={onSelect} />
          ))}
        </div>
      ))}
      {!reasons.some((reason) => reason.decisive && reason.place) && <SourceLine place={place} />}
      {isFailure &&
        unknown.map((text) => (
          <p key={text} className="quiet">
            {text}
          </p>
        ))}
    </section>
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
