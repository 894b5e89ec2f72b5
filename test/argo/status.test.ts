import { expect, test } from 'vitest';
import { extend, idOf, NO_NAME, podNameOf } from '../../src/argo/model/node-name.ts';
import { acting, call, CAST, echo, simulate } from './simulation.ts';
import { dag, file, nodeOf, nodesOf, resource, steps, workflow } from './workflows.ts';

/** Each node as `type in boundary → children`, by its full name. */
async function graphOf(templates, spec = {}) {
  const { status } = await simulate(workflow([...templates, ...CAST], spec));
  const shown = (id) => status.status.nodes[id].displayName;
  const line = ({ type, boundaryID, children }) =>
    [type, boundaryID && `in ${shown(boundaryID)}`, children && `→ ${children.map(shown).join(' ')}`]
      .filter(Boolean)
      .join(' ');
  return Object.fromEntries(nodesOf(status).map((node) => [node.name, line(node)]));
}

test("an id ends in the FNV-1a hash of the node's name", () => {
  // The published test vectors of the hash.
  expect(['a', 'foobar'].map((text) => extend(NO_NAME, text).hash)).toEqual([0xe40c292c, 0xbf9cf968]);
  const name = extend(extend(NO_NAME, 'foo'), 'bar');
  expect([idOf(name, { name: 'foo' }), podNameOf(name, 'build', { name: 'foo' })]).toEqual([
    'foo-3214735720',
    'foo-build-3214735720',
  ]);
  expect([idOf(name, { name: 'foobar' }), podNameOf(name, 'build', { name: 'foobar' })]).toEqual(['foobar', 'foobar']);
});

test('groups chain through the last nodes before them, and a looped step has no node', async () => {
  const main = steps('main', [
    [call('a', 'inner'), call('b', 'pass', { withItems: ['x'] })],
    call('c', 'pass', { onExit: 'pass' }),
  ]);
  expect(await graphOf([main, steps('inner', [call('deep', 'pass')])], { onExit: 'pass' })).toEqual({
    wf: 'Steps → [0]',
    'wf[0]': 'StepGroup in wf → a b(0:x)',
    'wf[0].a': 'Steps in wf → [0]',
    'wf[0].a[0]': 'StepGroup in a → deep',
    'wf[0].a[0].deep': 'Pod in a → [1]',
    'wf[0].b(0:x)': 'Pod in wf → [1]',
    'wf[1]': 'StepGroup in wf → c',
    'wf[1].c': 'Pod in wf → c.onExit',
    'wf[1].c.onExit': 'Pod in wf',
    'wf.onExit': 'Pod',
  });
});

test('tasks hang from the items and the last attempts that they wait for', async () => {
  const flaky = acting('flaky', { exit: '{{=1 - asInt(retries)}}' }, { retryStrategy: {} });
  const tasks = [
    call('a', 'pass', { withItems: [1, 2] }),
    call('b', 'flaky', { depends: 'a' }),
    call('c', 'pass', { depends: 'b.Failed' }),
  ];
  expect(
    await graphOf([dag('main', tasks), flaky], { hooks: { up: { expression: 'true', template: 'pass' } } }),
  ).toEqual({
    wf: 'DAG → a wf.hooks.up',
    'wf.a': 'TaskGroup in wf → a(0:1) a(1:2)',
    'wf.a(0:1)': 'Pod in wf → b',
    'wf.a(1:2)': 'Pod in wf → b',
    'wf.b': 'Retry in wf → b(0) b(1)',
    'wf.b(0)': 'Pod in wf',
    'wf.b(1)': 'Pod in wf → c',
    'wf.c': 'Skipped in wf',
    'wf.hooks.up': 'Pod',
  });
});

test('a node has its template, scope, inputs, display name and the id that tags give', async () => {
  const annotations = { 'workflows.argoproj.io/display-name': 'for {{workflow.name}}' };
  const library = resource(
    'WorkflowTemplate',
    {
      templates: [
        steps('outer', [call('inner', 'pass')]),
        acting('pass', { say: '{{pod.name}} {{node.name}}' }, { annotations }),
      ],
    },
    { name: 'lib' },
  );
  const templateRef = { name: 'lib', template: 'outer' };
  const { status, said, pods } = await simulate(
    file(workflow([steps('main', [{ name: 'a', templateRef }, echo('b', '{{steps.a.id}}')]), ...CAST]), library),
  );
  const [a, inner, b] = ['a', 'for wf', 'b'].map((name) => nodeOf(status, name));
  expect(a).toMatchObject({ templateRef, templateScope: 'local/wf', boundaryID: 'wf', outboundNodes: [inner.id] });
  expect(inner).toMatchObject({ templateName: 'pass', templateScope: 'namespaced/lib', boundaryID: a.id });
  expect(b.inputs).toEqual({ parameters: [{ name: 'text', value: a.id }] });
  expect([pods[0].label, said[0]]).toEqual(['for wf', `${inner.id.replace('wf-', 'wf-pass-')} wf[0].a[0].inner`]);
  expect(Object.keys(status.status.storedTemplates)).toEqual(['namespaced/lib/outer', 'namespaced/lib/pass']);
  expect(status.status.progress).toBe('2/2');
});

test('two names with one hash both keep their nodes and their artifacts', async () => {
  const seen = new Map();
  let pair;
  for (let index = 0; !pair; index++) {
    const name = `t${(index * 2654435761).toString(36)}`;
    const { hash } = extend(NO_NAME, `wf.${name}`);
    if (seen.has(hash)) pair = [seen.get(hash), name];
    seen.set(hash, name);
  }
  const make = acting('make', {}, { outputs: { artifacts: [{ name: 'out', path: '/out' }] } });
  const { status, pods } = await simulate(
    workflow([
      dag(
        'main',
        pair.map((name) => call(name, 'make')),
      ),
      make,
    ]),
  );
  expect(nodesOf(status)).toHaveLength(3);
  expect(pods[0].plan.name).toBe(pods[1].plan.name);
  expect(new Set(pods.map(({ plan }) => plan.containers[0].artifacts[0].to.key)).size).toBe(2);
});
