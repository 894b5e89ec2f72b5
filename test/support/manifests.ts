// Small resources for tests of the command, which care little what they run.

/** Each entry of `tasks` is a pipeline task whose `steps` are scripts, by name. */
export function pipelineRun(tasks, { name = 'demo', cleanUp = {}, spec = {} } = {}) {
  const listed = (entries) =>
    Object.entries(entries).map(([task, { steps, step = {}, ...rest }]) => ({
      name: task,
      ...rest,
      taskSpec: {
        steps: Object.entries(steps).map(([key, script]) => ({ name: key, image: 'alpine', script, ...step })),
      },
    }));
  return {
    apiVersion: 'tekton.dev/v1',
    kind: 'PipelineRun',
    metadata: { name },
    spec: { ...spec, pipelineSpec: { tasks: listed(tasks), finally: listed(cleanUp) } },
  };
}

/** The entrypoint is the first template. */
export function workflow(templates, { name = 'flow', ...spec } = {}) {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Workflow',
    metadata: { name },
    spec: { entrypoint: templates[0].name, templates, ...spec },
  };
}

export function script(name, source, rest = {}) {
  return { name, script: { image: 'alpine', command: ['sh', '-e'], source }, ...rest };
}

export function secret(name, stringData) {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData };
}
