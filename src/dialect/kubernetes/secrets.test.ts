import { expect, test } from 'vitest';
import { Source } from '../../manifests/index.ts';
import { withoutSecrets } from './secrets.ts';

test.each([
  [
    'a document',
    'apiVersion: v1\nkind: Secret\nstringData: # p4ss\n  k: |\n    p4ss\n---\nkept: 1 # too\n',
    'apiVersion: v1\nkind: Secret\nstringData: \n  k: ""\n    \n---\nkept: 1 # too\n',
  ],
  [
    'an item whose anchor another uses',
    '{apiVersion: v1, kind: List, items: [{apiVersion: &v v1, kind: Secret, data: {k: &k p4ss}}, {apiVersion: *v}]}\n',
    '{apiVersion: v1, kind: List, items: [{apiVersion: &v v1, kind: Secret, data: {k: &k ""}}, {apiVersion: *v}]}\n',
  ],
])('history keeps a file without the values of a Secret that is %s', (_, text, stored) => {
  expect(withoutSecrets(new Source('f', text))).toBe(stored);
});
