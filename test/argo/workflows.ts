// Small builders for workflows, and readers for their status.

export function resource(kind, spec, metadata = { name: 'wf' }) {
  return { apiVersion: 'argoproj.io/v1alpha1', kind, metadata, spec };
}

/** The first template is the entrypoint. */
export function workflow(templates, spec = {}) {
  return resource('Workflow', { entrypoint: templates[0].name, templates, ...spec });
}

/** Several resources as one file. */
export const file = (...resources) => resources.map((each) => JSON.stringify(each, null, 1)).join('\n---\n');

export const parameters = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
export const takes = (...names) => ({ inputs: { parameters: names.map((name) => ({ name })) } });
export const passing = (values) => ({ arguments: { parameters: parameters(values) } });
export const gives = (name, more = {}) => ({ name, valueFrom: { path: `/tmp/${name}` }, ...more });

export const steps = (name, groups, more = {}) => ({ name, steps: groups.map((group) => [group].flat()), ...more });
export const dag = (name, tasks, more = {}) => ({ name, ...more, dag: { tasks, ...more.dag } });

export function shell(name, source, more = {}) {
  return { name, ...more, script: { image: 'busybox', command: ['sh', '-eu'], source, ...more.script } };
}

export const nodesOf = (status) => Object.values<Record<string, never>>(status.status.nodes);
export const nodeOf = (status, displayName) => nodesOf(status).find((node) => node.displayName === displayName);
export const phasesOf = (status) => Object.fromEntries(nodesOf(status).map((node) => [node.displayName, node.phase]));

export function globalsOf({ status }) {
  return Object.fromEntries((status.outputs?.parameters ?? []).map(({ name, value }) => [name, value]));
}
