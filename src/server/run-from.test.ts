import { expect, test } from 'vitest';
import { argumentsWith } from './parameters.ts';
import { metadataToResubmit } from './run-from.ts';

test('a resubmitted run keeps what its author wrote, and loses what was said of the old one', () => {
  const written = {
    labels: { team: 'a', 'workflows.argoproj.io/phase': 'Failed' },
    annotations: { 'windlass.dev/unresolved': 'keep', 'windlass.dev/expires-at': '2030-01-01T00:00:00Z' },
  };
  expect(metadataToResubmit({ kind: 'Workflow', name: 'old', namespace: 'a' }, written)).toEqual({
    generateName: 'old-',
    namespace: 'a',
    labels: { team: 'a', 'workflows.argoproj.io/resubmitted-from-workflow': 'old' },
    annotations: { 'windlass.dev/unresolved': 'keep' },
  });
});

test.for([
  [{ params: [{ name: 'x', value: ['old'] }] }, [], '["a"]', ['a']],
  [{ params: [{ name: 'x', value: 'old' }] }, [], '["a"]', '["a"]'],
  [{}, [{ name: 'x', type: 'array' }], '["a"]', ['a']],
  [{}, [{ name: 'x', properties: {} }], '{"a":"b"}', { a: 'b' }],
  [{}, [{ name: 'x', type: 'array' }], 'not JSON', 'not JSON'],
])(
  "a Tekton param's text is JSON where its old value or its declaration says so: %#",
  ([spec, declared, text, value]) => {
    expect(argumentsWith('TaskRun', spec, new Map([['x', text]]), declared)).toEqual({
      params: [{ name: 'x', value }],
    });
  },
);
