// Tekton resources in few words.
export const sh = (script: string, more = {}) => ({ image: 'busybox', script, ...more });
export const named = (values: Record<string, unknown>) =>
  Object.entries(values).map(([name, value]) => ({ name, value }));
export const declared = (...names: string[]) => names.map((name) => ({ name }));

export const resource = (kind: string, name: string, spec, version = 'v1') => ({
  apiVersion: `tekton.dev/${version}`,
  kind,
  metadata: { name },
  spec,
});
export const core = (kind: string, name: string, fields, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
export const files = (...items) => ({ apiVersion: 'v1', kind: 'List', items });

export const taskRun = (taskSpec, more = {}, version = 'v1') =>
  resource('TaskRun', 'tr', { taskSpec, ...more }, version);
export const pipelineRun = (pipelineSpec, more = {}, version = 'v1') =>
  resource('PipelineRun', 'pr', { pipelineSpec, ...more }, version);

/** A pipeline task of one step. It declares each result that its script writes. */
export function task(name: string, script = `echo ${name}`, { types = {}, ...more } = {}) {
  const written = new Set([...script.matchAll(/\$\(results\.([\w-]+)\.path\)/g)].map(([, result]) => result));
  const results = [...written].map((result) => ({ name: result, ...types[result] }));
  return { name, taskSpec: { results, steps: [sh(script, { name: 's' })] }, ...more };
}

export const when = (input: string, ...values: string[]) => [{ input, operator: 'in', values }];
export const never = when('a', 'b');
export const keys = (...names: string[]) => Object.fromEntries(names.map((name) => [name, { type: 'string' }]));

export const conditionOf = ({ resource: { status } }) => status.conditions[0];
export const resultsOf = ({ resource: { status } }) =>
  Object.fromEntries(
    (status.results ?? status.taskResults ?? status.pipelineResults ?? []).map((r) => [r.name, r.value]),
  );
export const skipsOf = ({ resource: { status } }) =>
  Object.fromEntries((status.skippedTasks ?? []).map(({ name, reason }) => [name, reason]));
