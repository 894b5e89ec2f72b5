// A field that is left empty is passed over, as in any manifest. Under `expect`, that would be a test that can't fail.
import { nodeAt, type Node, type Report } from '../manifests/index.ts';

/** Their entries are values, which may well be null or empty. */
const NAMED_VALUES = new Set(['params', 'outputs', 'results']);

export function refuseIdleAssertions(suite: Node, report: Report): void {
  const tests = nodeAt(suite, 'tests');
  for (const test of tests?.kind === 'sequence' ? tests.items : []) {
    const expected = nodeAt(test, 'expect');
    if (expected) checkFields(expected, report);
  }
}

function checkFields(fields: Node, report: Report): void {
  if (fields.kind !== 'mapping') return;
  for (const [name, { key, value }] of fields.entries) {
    if (name === 'equals' && value.kind !== 'null') continue;
    if (isEmpty(value))
      report.error('missing-field', key, `"${name}" is empty, so it asserts nothing`, 'fill it in, or leave it out');
    else if (name === 'tasks' && value.kind === 'mapping')
      for (const task of value.entries.values()) checkFields(task.value, report);
    else if (!NAMED_VALUES.has(name)) checkFields(value, report);
  }
}

function isEmpty(node: Node): boolean {
  if (node.kind === 'mapping') return node.entries.size === 0;
  if (node.kind !== 'sequence') return node.kind === 'null';
  return node.items.every((item) => item.kind === 'sequence' && item.items.length === 0);
}
