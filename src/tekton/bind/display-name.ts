import { Report, type Text } from '../../manifests/index.ts';
import { resolveString } from '../variables/resolver.ts';
import { knownText } from '../variables/value.ts';
import { paramsOf, type Child } from './pipeline-task.ts';

/** The names of the `include` entries that the combination took, or else the task's own. A fault in one only warns. */
export function displayNameOf(child: Child): string | undefined {
  const { task, at, combination } = child;
  if (!task.displayName && !task.matrix?.include) return undefined;
  const own = paramsOf(child);
  const params = { ...at.params, get: (name: string) => own.get(name)?.value(at) ?? at.params.get(name) };
  const shown = (text: Text) => {
    const report = new Report();
    const resolved = resolveString(text, { ...at, params, report, keepUnresolved: true });
    for (const fault of report.diagnostics) at.report.add({ ...fault, severity: 'warning' });
    return resolved;
  };
  const taken = (task.matrix?.include ?? []).filter((entry) =>
    (entry.params ?? []).every(
      ({ name, value }) =>
        value.type === 'string' && shown(value.text) === knownText(combination.get(name.value)?.text ?? []),
    ),
  );
  const names = taken.flatMap(({ name }) => (name ? shown(name) : [])).join(' ');
  return names || (task.displayName && shown(task.displayName));
}
