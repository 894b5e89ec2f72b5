interface Props {
  readonly namespaces: readonly string[];
  readonly value: string;
  readonly onChange: (namespace: string) => void;
}

export function NamespaceField({ namespaces, value, onChange }: Props) {
  return (
    <label className="inline-field">
      Namespace
      <input
        list="namespaces"
        required
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id="namespaces">
        {namespaces.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </label>
  );
}
