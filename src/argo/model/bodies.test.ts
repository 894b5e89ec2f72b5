import { expect, test } from 'vitest';
import { parseDocuments, Report, Source } from '../../manifests/index.ts';
import { templateSchema } from '../schema/template.ts';
import { refusalsOf } from './bodies.ts';

test('a resource template is refused only off a cluster, whichever is asked first', () => {
  const report = new Report();
  const [node] = parseDocuments(new Source('f', 'resource: {action: get}\n'), report);
  const template = templateSchema(node, report, 'it');
  expect([false, true, false].map((onCluster) => refusalsOf(template, onCluster).length)).toEqual([1, 0, 1]);
});
