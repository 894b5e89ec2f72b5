import { useId } from 'react';
import type { Parameter } from '../data/wire.ts';

interface Props {
  readonly parameter: Parameter;
  readonly value: string | undefined;
  readonly problem?: string;
  readonly onChange: (value: string) => void;
}

export function ParameterField({ parameter, value = parameter.default ?? '', problem, onChange }: Props) {
  const { name, required, choices, description, type } = parameter;
  const id = useId();
  const shared = {
    id,
    value,
    required,
    'aria-invalid': problem !== undefined,
    'aria-describedby': `${id}-note`,
    onChange: (event: { readonly target: { readonly value: string } }) => onChange(event.target.value),
  };
  return (
    <div className="field">
      <label htmlFor={id}>{name}</label>
      <span className="quiet">{[type && `JSON ${type}`, required && 'required'].filter(Boolean).join(', ')}</span>
      {choices?.length ? (
        <select {...shared}>
          {!choices.includes(value) && <option value="">Choose…</option>}
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : type || parameter.default?.includes('\n') ? (
        <textarea {...shared} rows={3} spellCheck={false} />
      ) : (
        <input {...shared} spellCheck={false} autoComplete="off" />
      )}
      <p id={`${id}-note`} className={problem ? 'field-problem' : 'quiet'}>
        {problem ?? description}
      </p>
    </div>
  );
}
