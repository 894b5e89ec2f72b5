interface Props {
  readonly label: string;
  /** What choosing none is called. Left out, one must be chosen. */
  readonly any?: string;
  readonly options: readonly string[];
  readonly value: string | undefined;
  readonly onChange: (value: string) => void;
}

export function Choice({ label, any, options, value = '', onChange }: Props) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {any && <option value="">{any}</option>}
      {[...new Set([...options, value])].filter(Boolean).map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}
