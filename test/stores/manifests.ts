export const keyOf = (key: string) => ({ name: 'login', key });

export function secretOf(stringData: object) {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, stringData };
}

/** The ConfigMap of repositories, whose default is `main`. */
export function repositories(main: object, others = {}) {
  const annotations = { 'workflows.argoproj.io/default-artifact-repository': 'main' };
  const data = Object.fromEntries(
    Object.entries({ main, ...others }).map(([key, entry]) => [key, JSON.stringify(entry)]),
  );
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'artifact-repositories', annotations }, data };
}

/** A workflow whose step `make` saves a file as each artifact, and whose step `use` prints each. One with a bare key is read by it. */
export function pipeline(artifacts, spec = {}, { make = 'echo hello > /tmp/made', use = 'cat /tmp/in/*' } = {}) {
  const shell = (script: string) => ({ image: 'busybox', command: ['sh', '-ec', script] });
  const passed = artifacts.map(({ name, s3 }) =>
    s3 && !s3.endpoint ? { name, s3 } : { name, from: `{{steps.make.outputs.artifacts.${name}}}` },
  );
  const steps = [
    [{ name: 'make', template: 'make' }],
    [{ name: 'use', template: 'use', arguments: { artifacts: passed } }],
  ];
  const templates = [
    { name: 'main', steps },
    {
      name: 'make',
      container: shell(make),
      outputs: { artifacts: artifacts.map((each) => ({ path: '/tmp/made', ...each })) },
    },
    {
      name: 'use',
      container: shell(use),
      inputs: { artifacts: artifacts.map(({ name }) => ({ name, path: `/tmp/in/${name}` })) },
    },
  ];
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Workflow',
    metadata: { name: 'pass' },
    spec: { entrypoint: 'main', templates, ...spec },
  };
}
