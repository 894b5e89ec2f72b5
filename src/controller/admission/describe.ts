import type { Diagnostic, Node, Resource } from '../../manifests/index.ts';
import { forCallers } from '../../server/diagnostics.ts';
import { printable, unwrapped } from '../../text/index.ts';
import { isAboutMissing } from '../input/faults.ts';

/** One line. The API server never saw the user's file, so the place is the field's path, and the line within its text. */
export function describeDiagnostic(diagnostic: Diagnostic, subject: Resource): string {
  const { span, message, hint } = forCallers(diagnostic, "isn't in the cluster yet");
  const isOwn = span.source.name === subject.node.source.name;
  const place = isOwn ? pathTo(subject.node, span.start) : `in ${span.source.name}`;
  const way = hint === undefined || isAboutMissing(diagnostic) ? '' : `; ${hint}`;
  const text = `${place && `${place}: `}${message}${way}`;
  return printable(unwrapped(text));
}

export function pathTo(node: Node, offset: number, path = ''): string {
  const holds = (first: Node, last = first) => first.start <= offset && offset < last.end;
  if (node.kind === 'sequence') {
    const index = node.items.findIndex((item) => holds(item));
    const item = node.items[index];
    return item ? pathTo(item, offset, `${path}[${index}]`) : path;
  }
  if (node.kind === 'mapping') {
    const [name, entry] = [...node.entries].find(([, { key, value }]) => holds(key, value)) ?? [];
    return entry ? pathTo(entry.value, offset, path === '' ? `${name}` : `${path}.${name}`) : path;
  }
  if (!node.text.trimEnd().includes('\n') || !holds(node)) return path;
  const breaks =
    node.source.text
      .slice(node.start, offset)
      .match(/\\./g)
      ?.filter((escape) => escape === '\\n') ?? [];
  return `${path}, line ${breaks.length + 1}`;
}
