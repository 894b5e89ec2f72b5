import { useMemo, useState } from 'react';
import { apiUrl, type Query } from '../data/api.ts';
import { useAnswer } from '../data/hooks.ts';
import type { Finding, Template } from '../data/wire.ts';
import { Choice } from '../ui/choice.tsx';
import { Icon } from '../ui/icon.tsx';
import { Failure, Loading, Problem } from '../ui/notices.tsx';
import { ParameterField } from '../ui/parameter-field.tsx';
import { NamespaceField } from './namespace-field.tsx';
import { Findings, useSubmitting } from './submitting.tsx';

export function FormPage({
  query: { kind, namespace, name },
  namespaces,
}: {
  readonly query: Query;
  readonly namespaces: readonly string[];
}) {
  const { value, error } = useAnswer<Template>(apiUrl(['template'], { kind, namespace, name }));
  if (!value) return error ? <Failure error={error} /> : <Loading />;
  return <Form template={value} namespaces={namespaces} />;
}

function Form({ template, namespaces }: { readonly template: Template; readonly namespaces: readonly string[] }) {
  const { kind, name, description, parameters, entrypoints } = template;
  const [given, setGiven] = useState<ReadonlyMap<string, string>>(new Map());
  const [namespace, setNamespace] = useState(template.namespace || 'default');
  const [entrypoint, setEntrypoint] = useState(entrypoints[0]);
  const submission = useMemo(() => {
    const values = [...given].map(([parameter, value]) => ({ name: parameter, value }));
    return { namespace, kind, name, values, entrypoint };
  }, [namespace, kind, name, given, entrypoint]);
  const { verdict, busy, error, onSubmit } = useSubmitting(submission);
  const findings = verdict?.findings.filter(({ severity }) => severity !== 'notice') ?? [];
  const subjectOf = ({ message, severity }: Finding) =>
    severity === 'error' ? parameters.find((parameter) => message.includes(`"${parameter.name}"`)) : undefined;
  return (
    <form className="page form" onSubmit={onSubmit}>
      <title>{`Run ${name} · windlass`}</title>
      <header>
        <p className="quiet">{[kind, template.namespace].filter(Boolean).join(' in ')}</p>
        <h1>Run {name}</h1>
        {description && <p className="description">{description}</p>}
      </header>
      <div className="card">
        {parameters.length === 0 && <p className="quiet">It takes no parameters.</p>}
        {parameters.map((parameter) => {
          // That a required field is still empty is no news to someone who has yet to reach it.
          const isUnreached = parameter.required && !given.has(parameter.name);
          const finding = isUnreached ? undefined : findings.find((each) => subjectOf(each) === parameter);
          return (
            <ParameterField
              key={parameter.name}
              parameter={parameter}
              value={given.get(parameter.name)}
              problem={finding && [finding.message, finding.hint].filter(Boolean).join('; ')}
              onChange={(value) => setGiven(new Map(given).set(parameter.name, value))}
            />
          );
        })}
      </div>
      <Findings findings={findings.filter((finding) => !subjectOf(finding))} />
      <Problem>{error}</Problem>
      <footer className="form-foot">
        {entrypoints.length > 1 && (
          <label className="inline-field">
            Entrypoint <Choice label="Entrypoint" options={entrypoints} value={entrypoint} onChange={setEntrypoint} />
          </label>
        )}
        {!template.namespace && <NamespaceField namespaces={namespaces} value={namespace} onChange={setNamespace} />}
        <button className="button primary" disabled={busy}>
          <Icon name="play" /> Start
        </button>
      </footer>
    </form>
  );
}
