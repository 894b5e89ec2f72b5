// Every field is honoured, or its schema is wrapped in one of these.
import { DiagnosticError, instancesIn, s, type Node, type Report, type Span } from '../manifests/index.ts';

/** A valid field that changes nothing without a cluster. It is named once in a notice, unless it is empty. */
export function clusterOnly<T>(schema: s.Schema<T>, exception = ''): s.Schema<T> {
  return s.like(schema, (node, report, field) => {
    if (report.target === 'machine' && !isEmpty(node)) {
      report.notice('no-local-meaning', node, `${field} has no effect without a cluster${exception}`);
    }
    return schema(node, report, field);
  });
}

/** As `clusterOnly`, for a field that takes the controller too. */
export function controllerOnly<T>(schema: s.Schema<T>): s.Schema<T> {
  const read = clusterOnly(schema);
  return s.like(schema, (node, report, field) => {
    if (report.target === 'cluster' && !isEmpty(node)) {
      report.notice('no-local-meaning', node, `${field} has no effect without the controller`);
    }
    return read(node, report, field);
  });
}

/** As `clusterOnly`, for a field that windlass has no use for on a cluster either. */
export function inert<T>(schema: s.Schema<T>, why: string): s.Schema<T> {
  const read = clusterOnly(schema);
  return s.like(schema, (node, report, field) => {
    if (report.target !== 'machine' && !isEmpty(node))
      report.warning('ignored-field', node, `${field} is ignored: ${why}`);
    return read(node, report, field);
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

/** A valid field that can't run here. Lint judges it by `schema`; `refuseUnsupported` refuses a run that would reach it. */
export function unsupported(reason: string, schema: s.Schema<unknown> = s.unread): s.Schema<Unsupported> {
  return s.like(schema, (node, report, field) => {
    schema(node, report, field);
    return new Unsupported(node, `${field} can't run here: ${reason}`);
  });
}

/** As `unsupported`, for what a real pod can do: on a cluster it is passed on as written. */
export function needsCluster(reason: string): s.Schema<Unsupported | s.Tree> {
  const refuse = unsupported(reason);
  return (node, report, field) => (report.target === 'machine' ? refuse(node, report, field) : s.anything(node));
}

export function refuseUnsupported(decoded: unknown, report: Report): void {
  for (const { span, message } of instancesIn(decoded, Unsupported)) report.error('unsupported', span, message);
}

/** For what only the run finds out that it needs. */
export function requireSupported(decoded: unknown): void {
  const [refusal] = instancesIn(decoded, Unsupported);
  if (refusal) throw new DiagnosticError('unsupported', refusal.span, refusal.message);
}
