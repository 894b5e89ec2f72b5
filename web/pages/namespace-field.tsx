import { amendQuery, useRoute } from '../data/route.ts';
import { Choice } from '../ui/choice.tsx';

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

export function NamespaceFilter({ namespaces }: Pick<Props, 'namespaces'>) {
  const { query } = useRoute();
  if (namespaces.length <= 1 && !query.namespace) return null;
  return (
    <Choice
      label="Namespace"
      any="All namespaces"
      options={namespaces}
      value={query.namespace}
      onChange={(namespace) => amendQuery({ namespace, after: undefined })}
    />
  );
}
