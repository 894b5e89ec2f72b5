import { useState, type SyntheticEvent } from 'react';
import { post } from '../data/api.ts';
import { useAction } from '../data/hooks.ts';
import type { Parameter } from '../data/wire.ts';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/notices.tsx';
import { ParameterField } from '../ui/parameter-field.tsx';

export function Approval({ url, parameters }: { readonly url: string; readonly parameters: readonly Parameter[] }) {
  const [given, setGiven] = useState<ReadonlyMap<string, string>>(new Map());
  const { busy, error, perform } = useAction();
  const onSubmit = (event: SyntheticEvent) => {
    event.preventDefault();
    // What is left out gets the template's own default.
    const values = parameters.flatMap(({ name, default: suggested }) => {
      const value = given.get(name) ?? suggested;
      return value === undefined ? [] : { name, value };
    });
    perform(() => post(url, { values }));
  };
  return (
    <form className="approval" aria-label="Approval" onSubmit={onSubmit}>
      <header className="pane-head">
        <h3>The run is waiting for your approval</h3>
      </header>
      <div className="approval-fields">
        {parameters.map((parameter) => (
          <ParameterField
            key={parameter.name}
            parameter={parameter}
            value={given.get(parameter.name)}
            onChange={(value) => setGiven(new Map(given).set(parameter.name, value))}
          />
        ))}
        <Problem>{error}</Problem>
        <button className="button primary" disabled={busy}>
          <Icon name="play" /> Resume
        </button>
      </div>
    </form>
  );
}
