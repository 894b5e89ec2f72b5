import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from 'js-yaml';
import type { Report } from './diagnostics.ts';
import { splitDocuments } from './documents.ts';
import { MAX_NESTING } from './limits.ts';
import { NodeBuilder, YamlFault } from './node-builder.ts';
import type { Node } from './nodes.ts';
import type { Source, Span } from './source.ts';

// js-yaml leaves every scalar as text, and the builder types it the way Kubernetes does.
const schema = FAILSAFE_SCHEMA.extend([
  ...['int', 'float', 'bool', 'null', 'timestamp'].map(
    (tag) => new Type(`tag:yaml.org,2002:${tag}`, { kind: 'scalar' }),
  ),
  new Type('tag:yaml.org,2002:binary', {
    kind: 'scalar',
    construct: (data: string | null) => Buffer.from(data ?? '', 'base64').toString(),
  }),
]);

/** The documents of a YAML or JSON file, without those that are empty, can't be read, or don't match `only`. */
export function parseDocuments(source: Source, report: Report, only?: RegExp): Node[] {
  return splitDocuments(source).flatMap((document) => {
    const text = source.text.slice(document.start, document.end);
    return only?.test(text) === false ? [] : parseDocument(document, text, report);
  });
}

function parseDocument(document: Span, text: string, report: Report): Node[] {
  const builder = new NodeBuilder(document, report);
  try {
    loadAll(text, null, { schema, json: true, listener: (event, state) => builder[event](state) });
  } catch (error) {
    if (/kind["']? *: *["']?Secret\b/.test(text)) document.source.conceal(document.start, document.end);
    if (error instanceof YamlFault) report.error('yaml-syntax', error.span, error.message, hintAt(error.span));
    else if (error instanceof YAMLException) reportSyntax(error, document, report);
    else throw error;
    return [];
  }
  return builder.roots.filter((root) => root.kind !== 'null');
}

function reportSyntax(error: YAMLException, document: Span, report: Report): void {
  const { source } = document;
  const at = Math.min(document.start + error.mark.position, document.end - 1);
  const tab = indentingTabNear(source.text, at);
  if (tab !== undefined) {
    const span = { source, start: tab, end: tab + 1 };
    report.error('yaml-syntax', span, 'this line is indented with a tab', 'YAML allows only spaces for indentation');
    return;
  }
  const span = { source, start: at, end: at + 1 };
  const reason = error.reason.startsWith('nesting exceeded')
    ? `values nest more than ${MAX_NESTING} deep`
    : error.reason;
  report.error(
    'yaml-syntax',
    span,
    `invalid YAML: ${source.mayQuote(at, at + 1) ? reason : reason.replace(/ *["!<:].*/s, '')}`,
    hintAt(span),
  );
}

/** The parser may notice a tab only on the line after it. */
function indentingTabNear(text: string, at: number): number | undefined {
  const line = text.lastIndexOf('\n', at - 1) + 1;
  const previous = text.lastIndexOf('\n', line - 2) + 1;
  for (const start of [line, previous]) {
    const indentation = /^ *\t/.exec(text.slice(start, start + 200));
    if (indentation) return start + indentation[0].length - 1;
  }
  return undefined;
}

/** What pasting from a web page or a chat leaves behind, and the commonest slips. */
const HINTS = [
  [/^\s*```/, 'remove the Markdown code fence'],
  [/^\s*\/\//, 'a comment starts with #, and JSON has none'],
  [/^ *\u00A0|[:-]\u00A0/, 'a no-break space stands where YAML needs an ordinary one'],
  [/(?:^|[:[,-]) *\{\{/, 'a value that starts with {{ must be quoted'],
  [/: [^"'[{|>].*: /, 'a value that holds ": " must be quoted'],
] as const;

/** The parser often stumbles a line or two after the fault. */
function hintAt({ source: { text }, start }: Span): string | undefined {
  const lines = text.slice(Math.max(0, start - 400), Math.min(text.indexOf('\n', start), start + 200)).split('\n');
  const [here = '', ...before] = lines.slice(-3).reverse();
  const found = HINTS.find(([pattern]) => pattern.test(here));
  return (found ?? HINTS.slice(0, 3).find(([pattern]) => before.some((line) => pattern.test(line))))?.[1];
}
