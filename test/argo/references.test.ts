import { describe, expect, test } from 'vitest';
import { acting, call, CAST, echo, simulate } from './simulation.ts';
import { dag, file, nodeOf, parameters, passing, resource, steps, takes, workflow } from './workflows.ts';

async function says(text, spec = {}, more = {}) {
  const content = workflow([acting('main', { say: text }, more)], spec);
  const { said, message } = await simulate({ ...content, metadata: { name: 'wf', labels: { 'team.io/name': 'ops' } } });
  return said[0] ?? message;
}

describe('variables', () => {
  const spec = { ...passing({ a: 'x', 'b-c': 'a' }), priority: 3, serviceAccountName: 'ci' };

  test.each([
    ['{{ workflow.name }}/{{workflow.namespace}}/{{workflow.uid}}', 'wf/default/uid'],
    [
      '{{workflow.mainEntrypoint}} {{workflow.priority}} {{workflow.serviceAccountName}} {{workflow.status}}',
      'main 3 ci Running',
    ],
    ['{{workflow.parameters}}', '[{"name":"a","value":"x"},{"name":"b-c","value":"a"}]'],
    [
      "{{workflow.labels.team.io/name}} {{=workflow.labels.team['io/name']}} {{workflow.labels.json}}",
      'ops ops {"team.io/name":"ops"}',
    ],
    [
      '{{workflow.creationTimestamp}} {{workflow.creationTimestamp.b}} {{=workflow.creationTimestamp.Y}}',
      '1970-01-01T00:00:00Z Jan 1970',
    ],
    ['{{workflow.parameters.{{workflow.parameters.b-c}}}}', 'x'],
    ['${{{workflow.parameters.a}}} {"k":{"v":{{workflow.priority}}}}', '${x} {"k":{"v":3}}'],
    [
      '{{ .Values.x }} {{user.name}} {{#if}} {{ {{workflow.name}} }} {{',
      '{{ .Values.x }} {{user.name}} {{#if}} {{ wf }} {{',
    ],
    ['{{item}} {{status}} {{retries}}', '{{item}} {{status}} {{retries}}'],
    [
      "{{=inputs.parameters.none ?? 'a'}} {{=sprig.default('b', workflow.parameters.none)}} {{='a' in workflow.parameters}}",
      'a b true',
    ],
    ['{{=[1, workflow.parameters.a]}}', '[1,"x"]'],
  ])('%s', async (text, expected) => {
    expect(await says(text, spec)).toBe(expected);
  });

  test('an expression that fails during the run names its place', async () => {
    expect(await says('{{=asInt(workflow.parameters.a)}}', spec)).toMatch(/^test.yaml:\d+:\d+: .*"x"/);
  });

  test('parameters, labels and inputs may read one another in any order', async () => {
    const workflowMetadata = { labelsFrom: { loud: { expression: 'upper(workflow.parameters.last)' } } };
    const values = passing({ first: '{{workflow.labels.loud}}!', last: '{{workflow.name}}' });
    const inputs = { parameters: [{ name: 'x', default: '<{{inputs.parameters.first}}>' }, { name: 'first' }] };
    expect(await says('{{inputs.parameters.x}}', { ...values, workflowMetadata }, { inputs })).toBe('<WF!>');
  });

  test('a circle that only the run can see is an error', async () => {
    const workflowMetadata = { labels: { l: '{{workflow.parameters.p}}' } };
    expect(await says('', { ...passing({ p: '{{workflow.labels.l}}' }), workflowMetadata })).toContain(
      'defined in terms of itself',
    );
  });

  test('so is an entrypoint that names itself', async () => {
    expect(await says('', { entrypoint: '{{workflow.mainEntrypoint}}' })).toContain('defined in terms of itself');
  });

  test('the names of steps and of outputs may hold tags', async () => {
    const make = acting(
      'make',
      { write: 'x' },
      {
        outputs: {
          parameters: [{ name: '{{workflow.name}}-p', valueFrom: { path: '/p' } }],
          artifacts: [{ name: '{{workflow.name}}-a', path: '/a' }],
        },
      },
    );
    const main = steps('main', [call('for-{{workflow.name}}', 'make'), call('{{=asInt(workflow.name)}}', 'make')]);
    const { status, pods } = await simulate(workflow([main, make]));
    expect(nodeOf(status, 'for-wf').outputs.parameters).toEqual([{ name: 'wf-p', value: 'x' }]);
    expect(pods).toMatchObject([{ plan: { containers: [{ artifacts: [{ name: 'wf-a' }] }] } }]);
    expect(nodeOf(status, '[1]').phase).toBe('Error');
  });

  test('late variables resolve in the template that receives them', async () => {
    const retried = acting(
      'retried',
      { say: '{{inputs.parameters.text}}', exit: '{{=1 - asInt(retries)}}' },
      { ...takes('text'), retryStrategy: {} },
    );
    const task = call(
      'a',
      'retried',
      passing({ text: '{{tasks.name}} {{=asInt(retries) + 1}} {{workflow.parameters.pod}}' }),
    );
    const { said, pods } = await simulate(workflow([dag('main', [task]), retried], passing({ pod: '{{pod.name}}' })));
    expect(said).toEqual([`a 1 ${pods[0].plan.name}`, `a 2 ${pods[1].plan.name}`]);
  });

  test('what a step produced is never scanned, for tags or for $(VAR)', async () => {
    const maker = acting('make', { say: '{{="{" + "{workflow.name}" + "} $(HOME)"}}' });
    const main = steps('main', [call('a', 'make'), echo('b', '$(USER) {{steps.a.outputs.result}}')]);
    const { pods } = await simulate(workflow([main, maker, ...CAST]));
    expect(pods[1].plan.containers[0].args[1]).toEqual([
      '$(USER) ',
      { kind: 'verbatim', text: '{{workflow.name}} $(HOME)' },
    ]);
  });

  test('the annotation keeps what cannot be resolved as text', async () => {
    const say = '{{inputs.parameters.x}} {{=nope}} {{workflow.name}}';
    const metadata = { name: 'wf', annotations: { 'windlass.dev/unresolved': 'keep' } };
    expect((await simulate({ ...workflow([acting('main', { say })]), metadata })).said).toEqual([
      '{{inputs.parameters.x}} {{=nope}} wf',
    ]);
  });
});

describe('inputs', () => {
  test('an argument beats value, which beats a ConfigMap, which beats default', async () => {
    const ref = (key) => ({ configMapKeyRef: { name: 'site', key } });
    const inputs = {
      parameters: [
        { name: 'a', value: 'value', default: 'default' },
        { name: 'b', value: 'value', default: 'default' },
        { name: 'c', valueFrom: ref('zone'), default: 'default' },
        { name: 'd', valueFrom: { ...ref('none'), default: 'fallback' } },
        { name: 'e', default: 3 },
      ],
    };
    const main = acting(
      'main',
      { say: '{{=join(map(["a", "b", "c", "d", "e"], inputs.parameters[#]), " ")}}' },
      { inputs },
    );
    const site = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'site' }, data: { zone: 'north' } };
    expect((await simulate(file(workflow([main], passing({ a: 'argument' })), site))).said).toEqual([
      'argument value north fallback 3',
    ]);
  });

  test("an inline template sees its own inputs first, then its caller's scope", async () => {
    const inline = acting(undefined, { say: '{{inputs.parameters.a}} {{inputs.parameters.b}} {{item}}' }, takes('a'));
    const main = steps('main', [{ name: 'x', inline, withItems: ['i'], ...passing({ a: 'own' }) }], {
      inputs: { parameters: parameters({ a: 'outer', b: 'outer' }) },
    });
    expect((await simulate(workflow([main]))).said).toEqual(['own outer i']);
  });
});

describe('other resources', () => {
  const templates = [
    steps('main', [call('inner', 'greet')]),
    acting('greet', { say: '{{workflow.parameters.word}} {{workflow.parameters.who}}' }),
    acting('bye', { say: 'bye' }),
  ];
  const library = (kind) =>
    resource(
      kind,
      { entrypoint: 'main', onExit: 'bye', templates, ...passing({ word: 'hello', who: 'library' }) },
      { name: 'lib' },
    );

  test.each([
    ['WorkflowTemplate', false],
    ['ClusterWorkflowTemplate', true],
  ])('workflowTemplateRef takes the whole %s, and merges parameters by name', async (kind, clusterScope) => {
    const run = resource('Workflow', {
      workflowTemplateRef: { name: 'lib', clusterScope },
      ...passing({ who: 'run' }),
    });
    expect((await simulate(file(run, library(kind)))).said).toEqual(['hello run', 'bye']);
  });

  test('templateRef borrows one template, whose own calls stay in its resource', async () => {
    const main = steps('main', [{ name: 'a', templateRef: { name: 'lib', template: 'main' } }]);
    const run = workflow([main, acting('greet', { say: 'wrong' })], passing({ word: 'hi', who: 'run' }));
    expect((await simulate(file(run, library('WorkflowTemplate')))).said).toEqual(['hi run']);
  });

  test("a template's name may be computed, and one that isn't there is an error of that node", async () => {
    const each = { name: 'a', templateRef: { name: 'lib', template: '{{item}}' }, withItems: ['bye', 'bey'] };
    const { said, status } = await simulate(file(workflow([steps('main', [each])]), library('WorkflowTemplate')));
    expect(said).toEqual(['bye']);
    expect(nodeOf(status, 'a(1:bey)').message).toMatch(
      /no template "bey" in WorkflowTemplate "lib"; did you mean "bye"/,
    );
  });
});

describe('the pod', () => {
  const planOf = async (template, spec) =>
    (await simulate(workflow([steps('main', [call('a', 'pod')]), { name: 'pod', ...template }], spec))).pods[0].plan;
  const envOf = ({ env }) =>
    Object.fromEntries(env.filter(({ name }) => !name.startsWith('ARGO_')).map(({ name, value }) => [name, value]));

  test('templateDefaults fill in a template of their kind, and lose nothing of it', async () => {
    const templateDefaults = {
      timeout: '30s',
      container: { image: 'base', env: parameters({ A: 'default', B: 'default' }) },
      script: { image: 'other' },
    };
    const plan = await planOf({ container: { command: ['own'], env: parameters({ B: 'own' }) } }, { templateDefaults });
    expect(plan).toMatchObject({ timeoutMs: 30_000, containers: [{ image: 'base', command: ['own'] }] });
    expect(envOf(plan.containers[0])).toEqual({ A: 'default', B: 'own' });
  });

  test("the template's podSpecPatch goes over the workflow's, and either may hold tags", async () => {
    const patch = (env) =>
      JSON.stringify({
        containers: [
          { name: 'main', env: parameters(env) },
          { name: 'wait', resources: {} },
        ],
      });
    const own = `terminationGracePeriodSeconds: {{=2 + 3}}\ncontainers: [{name: main, image: patched, env: [{name: B, value: own}]}, {name: extra, image: side}]`;
    const plan = await planOf(
      { container: { image: 'x', env: parameters({ C: 'kept' }) }, podSpecPatch: own },
      { podSpecPatch: patch({ A: '{{workflow.name}}', B: 'common' }) },
    );
    expect(plan).toMatchObject({
      gracePeriodMs: 5000,
      containers: [{ image: 'patched' }],
      sidecars: [{ name: 'extra', label: 'a/extra' }],
    });
    expect(envOf(plan.containers[0])).toEqual({ A: 'wf', B: 'own', C: 'kept' });
  });

  test('a patch that turns out wrong is an error at the patch', async () => {
    const { message } = await simulate(workflow([acting('main', {}, { podSpecPatch: '{{="contaners"}}: []' })]));
    expect(message).toMatch(
      /^test.yaml:\d+:\d+: in "podSpecPatch": unknown field "contaners"; did you mean "containers"/,
    );
  });

  test("the workflow's volumes may read the pod's inputs, and only mounted ones are planned", async () => {
    const volumes = [
      { name: 'data', persistentVolumeClaim: { claimName: '{{inputs.parameters.claim}}' } },
      { name: 'unused', nfs: {} },
    ];
    const template = {
      inputs: { parameters: parameters({ claim: 'big' }) },
      container: { image: 'x', volumeMounts: [{ name: 'data', mountPath: '/d' }] },
    };
    expect((await planOf(template, { volumes })).volumes).toEqual([
      { name: 'data', kind: 'claim', claim: 'default.big', scope: 'home' },
    ]);
  });
});
