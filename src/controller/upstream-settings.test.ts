import { expect, test } from 'vitest';
import { settingsIn } from './upstream-settings.ts';

test.for([
  [{}, []],
  [{ _example: 'default-service-account: default' }, []],
  [{ _example: '', 'default-service-account': 'ci' }, ['default-service-account']],
  [{ workflowDefaults: 'spec: {}' }, ['workflowDefaults']],
  [{ config: '# note: x\nworkflowDefaults:\n  spec: {}\nparallelism: 3\n' }, ['workflowDefaults', 'parallelism']],
])('%j sets %j', ([data, names]) => {
  expect(settingsIn(data)).toEqual(names);
});
