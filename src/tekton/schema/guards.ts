import { s, spanOf, Text } from '../../manifests/index.ts';
import { unlessEmpty } from './fields.ts';

/** A class, so that every expression of a resource can be found and compiled before the checks that can't wait. */
export class CelGuard {
  readonly cel: Text;

  constructor(cel: Text) {
    this.cel = cel;
  }
}

export type Guard =
  CelGuard | { readonly input: Text; readonly operator: 'in' | 'notin'; readonly values: readonly Text[] };

const fields = s.object({
  input: s.text,
  operator: unlessEmpty(s.oneOf('in', 'notin')),
  values: s.list(s.text),
  cel: unlessEmpty(s.text),
});

const guard: s.Schema<Guard> = s.like(fields, (node, report, field) => {
  const errorsBefore = report.errorCount;
  const written = fields(node, report, field);
  if (!written) return undefined;
  const { input = new Text('', node), operator, values = [], cel } = written;
  if (cel && (input.value || operator || values.length > 0)) {
    report.error('conflict', spanOf(written, 'cel'), `"cel" can't be used with "input", "operator" or "values"`);
  }
  if (cel) return new CelGuard(cel);
  if (operator && values.length > 0) return { input, operator, values };
  if (report.errorCount === errorsBefore) {
    const wanted = operator ? 'at least one item in "values"' : '"operator" and "values", or "cel"';
    report.error('missing-field', spanOf(written), `${field} needs ${wanted}`);
  }
  return undefined;
});

export const guards = s.list(guard);
