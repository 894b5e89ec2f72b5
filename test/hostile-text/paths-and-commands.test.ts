// Puts each payload in each place of a manifest from which text reaches a path, a mount table or a command line.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { file, steps, workflow } from '../argo/workflows.ts';
import { run } from '../support/in-process.ts';
import { needsSandbox, scratchFolder } from '../support/windlass.ts';
import { canary, UNTOUCHED } from './payloads.ts';

const tekton = (kind, spec, metadata = {}) => ({
  apiVersion: 'tekton.dev/v1',
  kind,
  metadata: { name: 'run', ...metadata },
  spec,
});
const core = (kind, name, rest) => ({ apiVersion: 'v1', kind, metadata: { name }, ...rest });

/** A container that runs a script with these arguments. */
const sh = (script = 'true', ...args) => ({ image: 'host', command: ['sh', '-ec', script, 'sh'], args });
const pod = (container, template = {}, spec = {}) =>
  workflow([{ name: 'main', container: { ...sh(), ...container }, ...template }], spec);
const task = (step, taskSpec = {}, spec = {}) =>
  tekton('TaskRun', { taskSpec: { steps: [{ name: 's', ...sh(), ...step }], ...taskSpec }, ...spec });
const USE_VOLUME = 'cat /v/* /v 2>/dev/null || :; touch /v/touched || :';
const mounting = (volume, mount = {}, spec = {}) =>
  pod(
    { ...sh(USE_VOLUME), volumeMounts: [{ name: volume.name ?? 'v', mountPath: '/v', ...mount }] },
    {},
    { volumes: [{ name: 'v', ...volume }], ...spec },
  );
const saving = (artifact) =>
  pod(sh('echo a > /tmp/a'), { outputs: { artifacts: [{ name: 'a', path: '/tmp/a', ...artifact }] } });
const loading = (artifact) =>
  pod(sh('cat /tmp/a || :'), {
    inputs: { artifacts: [{ name: 'a', path: '/tmp/a', raw: { data: 'x' }, ...artifact }] },
  });
const passingArtifact = (subPath) =>
  workflow([
    steps('main', [
      { name: 'a', template: 'give' },
      {
        name: 'b',
        template: 'take',
        arguments: { artifacts: [{ name: 'a', from: '{{steps.a.outputs.artifacts.a}}', subPath }] },
      },
    ]),
    {
      name: 'give',
      container: sh('mkdir /tmp/a; touch /tmp/a/true'),
      outputs: { artifacts: [{ name: 'a', path: '/tmp/a', archive: { none: {} } }] },
    },
    { name: 'take', container: sh('cat /tmp/a'), inputs: { artifacts: [{ name: 'a', path: '/tmp/a' }] } },
  ]);

const NAMES = {
  "a run's name": (name) => ({ ...saving({}), metadata: { name } }),
  "a run's generateName": (generateName) => ({ ...saving({}), metadata: { generateName } }),
  'a namespace': (namespace) => ({ ...saving({}), metadata: { name: 'run', namespace } }),
  "a template's name": (name) => workflow([{ ...saving({}).spec.templates[0], name }]),
  "an Argo step's name": (name) => workflow([steps('all', [{ name, template: 'main' }]), ...saving({}).spec.templates]),
  "a loop's item": (item) =>
    workflow([steps('all', [{ name: 'a', template: 'main', withItems: [item] }]), ...saving({}).spec.templates]),
  "a container's name": (name) => pod({}, { initContainers: [{ name, ...sh() }] }),
  'a command': (program) => pod({ command: [program], args: [] }),
  'a working folder': (workingDir) => pod({ ...sh('touch touched'), workingDir }),
  "a variable's name": (name) => pod({ env: [{ name, value: 'a' }] }),
  'a host alias': (name) => pod({}, {}, { hostAliases: [{ ip: '127.0.0.1', hostnames: [name] }] }),
  "a volume's name": (name) => mounting({ name, emptyDir: {} }),
  'a mountPath': (mountPath) => mounting({ emptyDir: {} }, { mountPath }),
  'a subPath': (subPath) => mounting({ emptyDir: {} }, { subPath }),
  'a subPathExpr': (subPathExpr) => mounting({ emptyDir: {} }, { subPathExpr }),
  "a claim's name": (claimName) => mounting({ persistentVolumeClaim: { claimName } }),
  "a claim template's name": (name) =>
    mounting({ name }, {}, { volumes: [], volumeClaimTemplates: [{ metadata: { name }, spec: {} }] }),
  "a ConfigMap's key": (key) =>
    file(core('ConfigMap', 'c', { data: { [key]: 'a' } }), mounting({ configMap: { name: 'c' } })),
  "the path of a Secret's item": (path) =>
    file(
      core('Secret', 's', { stringData: { k: 'value' } }),
      mounting({ secret: { secretName: 's', items: [{ key: 'k', path }] } }),
    ),
  "an output artifact's name": (name) => saving({ name }),
  "an output artifact's path": (path) => saving({ path, optional: true }),
  "an input artifact's name": (name) => loading({ name }),
  "an input artifact's path": (path) => loading({ path }),
  "an artifact's subPath": passingArtifact,
  "an output parameter's name": (name) =>
    pod(sh('echo a > /tmp/a'), { outputs: { parameters: [{ name, valueFrom: { path: '/tmp/a' } }] } }),
  "an output parameter's path": (path) =>
    pod({}, { outputs: { parameters: [{ name: 'a', valueFrom: { path, default: '' } }] } }),
  'a mutex and a cache key': (text) =>
    pod(
      {},
      { synchronization: { mutexes: [{ name: text }] }, memoize: { key: text, cache: { configMap: { name: text } } } },
    ),
  "a pipeline task's name": (name) =>
    tekton('PipelineRun', { pipelineSpec: { tasks: [{ name, taskSpec: task({}).spec.taskSpec }] } }),
  "a Tekton step's name": (name) => task({ name, command: undefined, script: 'true' }),
  "a result's name": (name) => task({}, { results: [{ name }] }),
  "a step result's name": (name) => task({ results: [{ name }] }),
  "a workspace's name": (name) => task({}, { workspaces: [{ name }] }, { workspaces: [{ name, emptyDir: {} }] }),
  "a workspace's subPath": (subPath) =>
    task(
      sh(USE_VOLUME),
      { workspaces: [{ name: 'w', mountPath: '/v' }] },
      { workspaces: [{ name: 'w', subPath, volumeClaimTemplate: { spec: {} } }] },
    ),
  "the path of a step's output": (path) =>
    task(
      { ...sh('echo a'), stdoutConfig: { path: `/v/${path}` } },
      { workspaces: [{ name: 'w', mountPath: '/v' }] },
      { workspaces: [{ name: 'w', emptyDir: {} }] },
    ),
};

const HEX = 'printf %s "$1" | od -An -v -tx1';
const VALUES = {
  'an argument': (value) => pod(sh(HEX, value)),
  'a variable': (value) => pod({ ...sh(HEX.replace('$1', '$A')), env: [{ name: 'A', value }] }),
  'an Argo parameter': (value) =>
    pod(sh(HEX, '{{workflow.parameters.p}}'), {}, { arguments: { parameters: [{ name: 'p', value }] } }),
  'a Tekton param': (value) =>
    task(sh(HEX, '$(params.p)'), { params: [{ name: 'p' }] }, { params: [{ name: 'p', value }] }),
};

/** Rejects if the run halts, as it does for a bug or for what it takes to be a broken machine. */
async function eachPayload(manifestWith, judge?) {
  const { payloads, expectUntouched } = canary();
  const around = scratchFolder();
  for (const [kind, payload] of Object.entries(payloads)) {
    const result = await run(manifestWith(payload), { home: join(around, 'home') }).catch((error) => error);
    expect.soft(result, kind).not.toBeInstanceOf(Error);
    expect.soft(JSON.stringify([result.logs, result.resource]), kind).not.toContain(UNTOUCHED);
    expectUntouched();
    judge?.(result, payload, kind);
  }
  expect(readdirSync(around).filter((name) => name !== 'home')).toEqual([]);
}

test.for(Object.entries(NAMES))('%s leads nowhere and runs nothing', async ([, manifestWith], context) => {
  needsSandbox(context);
  // So that a refusal is the payload's doing, and not the manifest's.
  expect(await run(manifestWith('true'))).toMatchObject({ errors: [], phase: 'succeeded' });
  await eachPayload(manifestWith);
});

test.for(Object.entries(VALUES))('%s arrives byte for byte', async ([, manifestWith], context) => {
  needsSandbox(context);
  await eachPayload(manifestWith, ({ phase, logs }, payload, kind) => {
    if (payload.includes('\0')) expect(phase).not.toBe('succeeded');
    else expect(Buffer.from(logs.join('').replaceAll(' ', ''), 'hex').toString(), kind).toBe(payload);
  });
});
