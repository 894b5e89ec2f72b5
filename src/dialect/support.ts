// Every field is honoured, or its schema is wrapped in one of these.
import { instancesIn, s, type Node, type Report, type Span } from '../manifests/index.ts';

/** A valid field that changes nothing without a cluster. It is named once in a notice, unless it is empty. */
export function clusterOnly<T>(schema: s.Schema<T>, exception = ''): s.Schema<T> {
  return s.like(schema, (node, report, field) => {
    if (!isEmpty(node)) report.notice('no-local-meaning', node, `${field} has no effect without a cluster${exception}`);
    return schema(node, report, field);
  });
}

function isEmpty(node: Node): boolean {
  if (node.kind === 'mapping') return node.entries.size === 0;
  return node.kind === 'sequence' ? node.items.length === 0 : node.text === '';
}

/** What `unsupported` decodes to. */
export class Unsupported {
  readonly span: Span;
  readonly message: string;

  constructor(span: Span, message: string) {
    this.span = span;
    this.message = message;
  }
}

/** A valid field that can't run here. Lint passes it; `refuseUnsupported` refuses a run that would reach it. */
export function unsupported(reason: string): s.Schema<Unsupported> {
  return (node, _, field) => new Unsupported(node, `${field} can't run here: ${reason}`);
}

export function refuseUnsupported(decoded: unknown, report: Report): void {
  for (const { span, message } of instancesIn(decoded, Unsupported)) report.error('unsupported', span, message);
}
