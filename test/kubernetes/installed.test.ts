// release.notags.yaml, installed as a user would, serving a namespace that enforces the `restricted` level.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readHistory } from '../../src/controller/index.ts';
import { pushAgentImage, STAND_IN } from '../support/agent-image.ts';
import {
  BUSYBOX,
  conditionOf,
  eventually,
  inTurn,
  nodeOf,
  runsIn,
  shell,
  step,
  task,
  workflowOf,
} from '../support/cluster-runs.ts';
import { kubeconfig, useCluster } from '../support/cluster.ts';
import { hasTag, imageReferencesIn, skopeoObjection } from '../support/image-references.ts';
import { install, uninstall } from '../support/installation.ts';
import { repository } from '../support/windlass.ts';

const FOUNDING = join(repository, '../shared/suites/founding');
const cluster = useCluster('controller-installed');
const strict = useCluster('controller-restricted', { 'pod-security.kubernetes.io/enforce': 'restricted' });
const system = `${cluster.namespace}-system`;
const { of, when, create, ended, run, podsOf, logsOf } = runsIn(cluster);
const DEPLOYMENT = 'deployment/windlass-controller';
const controllers = () => cluster.client.resources({ apiVersion: 'v1', plural: 'pods' }, system);
let ownImage = '';

async function inSystem(...args: string[]) {
  const { code, stdout, stderr } = await cluster.kubectl(['--namespace', system, ...args]);
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

beforeAll(async () => {
  if (kubeconfig === '') return;
  ownImage = await pushAgentImage();
  await install(ownImage, system, [cluster.namespace, strict.namespace]);
  // Pods reach the testbed's registry at this address, and it stands in for every other.
  const flags = ['--registry-mirror=*=http://10.96.0.1:5000', `--git-image=${STAND_IN}`];
  const changes = [
    ...flags.map((value) => ({ op: 'add', path: '/spec/template/spec/containers/0/args/-', value })),
    // A container's first process can't be killed from inside it.
    { op: 'add', path: '/spec/template/spec/shareProcessNamespace', value: true },
  ];
  await inSystem('patch', DEPLOYMENT, '--type=json', '--patch', JSON.stringify(changes));
  await inSystem('rollout', 'status', DEPLOYMENT, '--timeout=180s');
  await eventually(async () => (await controllers().list()).length === 1);
}, 400_000);
afterAll(() => (kubeconfig === '' ? undefined : uninstall(system)));

/** Gives the run among what kubectl made of the text, once it has ended. */
async function createAndWait(text: string) {
  const { code, stdout, stderr } = await cluster.kubectl(
    ['create', '-f', '-', '-o', 'jsonpath={.kind} {.metadata.name}{"\\n"}'],
    text,
  );
  expect(code, stderr).toBe(0);
  const [, kind, name] = /^(Workflow|\w+Run) (.*)/m.exec(stdout)!;
  return ended(kind!, name!);
}

async function digestOfStandIn() {
  const [, host, name] = /^([^/]+)\/(.*)/.exec(STAND_IN)!;
  const accept = 'application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json';
  const answer = await fetch(`http://${host}/v2/${name}/manifests/latest`, { headers: { accept } });
  return answer.headers.get('docker-content-digest');
}

describe.concurrent('the installed controller', { timeout: 300_000 }, () => {
  const founding = existsSync(FOUNDING) ? JSON.parse(readFileSync(join(FOUNDING, 'run.json'), 'utf8')) : [];
  if (founding.length === 0) test('runs the founding pipelines', ({ skip }) => skip(`they are not in ${FOUNDING}`));
  for (const { id, files, args = [], expect: expected } of founding.filter(
    (each) => each.expect.outcome === 'succeeded',
  )) {
    test(`runs ${id}`, async ({ expect }) => {
      const digest = await digestOfStandIn();
      const texts = files.map((file) =>
        readFileSync(join(FOUNDING, file), 'utf8').replace(/\S+@sha256:\w+/g, `${STAND_IN}:latest@${digest}`),
      );
      const finished = await createAndWait(withArguments(texts.join('\n---\n'), args));
      expect(conditionOf(finished)?.reason ?? finished.status.phase, JSON.stringify(finished.status)).toBe('Succeeded');
      const logs = await logsOf(finished);
      for (const line of expected.logs) expect(logs).toContain(line);
      for (const text of expected.absent ?? []) expect(logs).not.toContain(text);
      for (const [name, phase] of Object.entries(expected.nodes ?? {}))
        expect(nodeOf(finished, name).phase).toBe(phase);
    });
  }

  test('runs a fan-out whose status would pass 1 MB, and hands on every value whole', async ({ expect }) => {
    const noise = shell('noise', 'head -c 300000 /dev/urandom | od -An -v -tx1 | tr -d " \\n" > /out/v', {
      volumes: [{ name: 'out', emptyDir: {} }],
      outputs: { parameters: [{ name: 'v', valueFrom: { path: '/out/v' } }] },
    });
    noise.container.volumeMounts = [{ name: 'out', mountPath: '/out' }];
    const total = { name: 'total', valueFrom: { expression: 'string(len(steps.noise.outputs.parameters.v))' } };
    const steps = [
      [
        { name: 'noise', template: 'noise', withSequence: { count: '4' } },
        { name: 'many', template: 'nothing', withSequence: { count: '4000' }, when: 'false' },
      ],
    ];
    const templates = [
      { name: 'main', steps, outputs: { parameters: [total] } },
      noise,
      { name: 'nothing', suspend: {} },
    ];
    const workflow = await run('Workflow', 'wide', workflowOf(templates));
    expect(workflow.status).toMatchObject({
      phase: 'Succeeded',
      conditions: [{ type: 'Completed' }, { type: 'StatusTruncated' }],
    });
    const nodes = JSON.parse(gunzipSync(Buffer.from(workflow.status.compressedNodes, 'base64')).toString());
    expect(Object.keys(nodes).length).toBeGreaterThan(4004);
    // Four quoted values, three commas and two brackets.
    expect(nodes.wide.outputs.parameters).toEqual([{ name: 'total', value: String(4 * 600_002 + 5) }]);
  });

  test('makes pods that pass the restricted level with any uid, and adds no tag to them', async ({ expect }) => {
    const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
    const podLevel = { runAsNonRoot: true, runAsUser: 1_000_650_000, seccompProfile: { type: 'RuntimeDefault' } };
    const taskSpec = {
      results: [{ name: 'uid' }],
      steps: [step('id -u | tee $(results.uid.path)', { securityContext })],
    };
    // With no command, the image's own is looked up.
    const container = { image: BUSYBOX, args: ['id', '-u'], securityContext };
    const there = runsIn(strict);
    const runs = await Promise.all([
      there.run('TaskRun', 'strict', { taskSpec, podTemplate: { securityContext: podLevel } }),
      there.run('Workflow', 'strict', workflowOf([{ name: 'main', container }], { securityContext: podLevel })),
    ]);
    for (const each of runs) expect(await there.logsOf(each), JSON.stringify(each.status)).toBe('1000650000\n');
    const made = (await there.of('Pod').list()).map(({ metadata: { labels, annotations }, spec }) => ({
      labels,
      annotations,
      spec,
    }));
    const references = [...new Set(imageReferencesIn(made))];
    expect(references).toContain(ownImage);
    expect(references.filter(hasTag)).toEqual([]);
    for (const reference of references) expect(await skopeoObjection(reference), reference).toBeUndefined();
  });

  test("gives a resource template its ServiceAccount's rights, and not its own", async ({ expect }) => {
    await create('Secret', 'private', { stringData: { a: 'b' } });
    const manifest = JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'private' } });
    const { status } = await run(
      'Workflow',
      'nosy',
      workflowOf([{ name: 'main', resource: { action: 'get', manifest } }]),
    );
    expect(status.message).toContain(`serviceaccount:${cluster.namespace}:default" cannot get resource "secrets"`);
  });
});

test(
  'a controller that is killed in mid-run is followed by one that runs no finished step again',
  { timeout: 300_000 },
  async () => {
    // The gate opens when the kubelet shows the pod a label, which it does soon after any change to the pod.
    const GATE = 'echo waiting; until grep -q open /gate/labels; do sleep 0.2; done';
    const volumes = [
      { name: 'gate', downwardAPI: { items: [{ path: 'labels', fieldRef: { fieldPath: 'metadata.labels' } }] } },
    ];
    const volumeMounts = [{ name: 'gate', mountPath: '/gate' }];
    const steps = [step('echo early', { name: 'early' }), step(GATE, { volumeMounts })];
    const tasks = [
      task('first', 'echo first'),
      { name: 'gate', runAfter: ['first'], taskSpec: { volumes, steps } },
      task('last', 'echo last', { runAfter: ['gate'] }),
    ];
    const gate = shell('gate', GATE, { volumes });
    gate.container.volumeMounts = volumeMounts;
    const runs = await Promise.all([
      create('PipelineRun', 'survivor', { spec: { pipelineSpec: { tasks } } }),
      create('Workflow', 'survivor', {
        spec: workflowOf([
          inTurn('first', 'gate', 'last'),
          shell('first', 'echo first'),
          gate,
          shell('last', 'echo last'),
        ]),
      }),
    ]);
    for (const each of runs) await eventually(async () => (await logsOf(each)).includes('waiting'));
    await when('TaskRun', 'survivor-first', (first) => conditionOf(first)?.status === 'True');
    const pods = async () => (await Promise.all(runs.map(podsOf))).flat();
    const before = await pods();

    const [controller] = await controllers().list();
    const inPod = (...command: string[]) => inSystem('exec', controller.metadata.name, '--', ...command);
    await inPod('sh', '-c', `kill -KILL ${Number(await inPod('pidof', 'node'))}`);
    for (const { metadata } of before) await of('Pod').patch(metadata.name, { metadata: { labels: { gate: 'open' } } });

    const [pipelineRun, workflow] = await Promise.all([
      ended('PipelineRun', 'survivor'),
      ended('Workflow', 'survivor'),
    ]);
    expect([conditionOf(pipelineRun).reason, workflow.status.phase]).toEqual(['Succeeded', 'Succeeded']);
    expect([await logsOf(pipelineRun), await logsOf(workflow)]).toEqual([
      'first\nearly\nwaiting\nlast\n',
      'first\nwaiting\nlast\n',
    ]);
    const uids = (await pods()).map(({ metadata }) => metadata.uid);
    expect([before.length, uids.length]).toEqual([4, 6]);
    expect(uids).toEqual(expect.arrayContaining(before.map(({ metadata }) => metadata.uid)));
    expect((await readHistory(cluster.client, workflow)).root.outcome.phase).toBe('succeeded');
    const { restartCount, lastState } = await eventually(async () =>
      (await controllers().get(controller.metadata.name)).status.containerStatuses.find(
        (each) => each.restartCount > 0,
      ),
    );
    expect([restartCount, lastState.terminated.exitCode]).toEqual([1, 137]);
  },
);

/** A run file's own way to say what `-p` and `--resource` do on the command line. */
function withArguments(text: string, args: string[]): string {
  const given = (flag: string) => args.flatMap((arg, at) => (args[at - 1] === flag ? [arg.split('=')] : []));
  if (args.length === 0) return text;
  if (/^kind: Workflow$/m.test(text)) {
    return given('-p').reduce(
      (edited, [name, value]) => edited.replace(new RegExp(`(name: ${name}, value: )\\w+`), `$1${value}`),
      text,
    );
  }
  const taskRef = { name: /^kind: Task\nmetadata:\s+name: (\S+)/m.exec(text)![1] };
  const params = given('-p').map(([name, value]) => ({ name, value }));
  const resources = given('--resource').map(([name, resource]) => ({ name, resourceRef: { name: resource } }));
  const taskRun = {
    apiVersion: 'tekton.dev/v1alpha1',
    kind: 'TaskRun',
    metadata: { generateName: 'started-' },
    spec: { taskRef, inputs: { params, resources } },
  };
  return `${text}\n---\n${JSON.stringify(taskRun)}\n`;
}
