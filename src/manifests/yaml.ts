import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException, type LoadOptions } from 'js-yaml';
import { withCommas } from '../text/index.ts';
import { DiagnosticError, type Diagnostic, type Report } from './diagnostics.ts';
import { splitDocuments } from './documents.ts';
import { MAX_DOCUMENTS } from './limits.ts';
import { NodeBuilder } from './node-builder.ts';
import type { Node } from './nodes.ts';
import type { Source, Span } from './source.ts';
import { syntaxFault } from './syntax-faults.ts';
import { ValueBudget } from './value-budget.ts';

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

// The builder holds nesting to our own limit.
const OPTIONS: LoadOptions & { maxDepth: number } = { schema, json: true, maxDepth: Infinity };

export interface ParseOptions {
  /** Documents whose text doesn't match are passed over. */
  readonly only?: RegExp;
  readonly budget?: ValueBudget;
}

/** The documents of a YAML or JSON file, without those that are empty or can't be read. None if it is too large. */
export function parseDocuments(source: Source, report: Report, options: ParseOptions = {}): Node[] {
  const { only, budget = new ValueBudget() } = options;
  try {
    const documents = documentsOf(source).filter(({ start, end }) => only?.test(source.text.slice(start, end)) ?? true);
    budget.requireRoomFor(documents);
    return documents.flatMap((document) => (report.isFull ? [] : parseDocument(document, budget, report)));
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    concealIfSecret({ source, start: 0, end: source.text.length });
    report.add(error.diagnostic);
    return [];
  }
}

function documentsOf(source: Source): Span[] {
  if (source.text.startsWith('version https://git-lfs.')) {
    const message = 'the file is a Git LFS pointer, not what it points to';
    throw new DiagnosticError('unreadable', { source, start: 0, end: 1 }, message, 'run "git lfs pull"');
  }
  const documents = splitDocuments(source);
  const excess = documents[MAX_DOCUMENTS];
  if (!excess) return documents;
  const message = `the file has more documents than the limit of ${withCommas(MAX_DOCUMENTS)}`;
  throw new DiagnosticError('too-large', excess, message);
}

function parseDocument(document: Span, budget: ValueBudget, report: Report): Node[] {
  const text = document.source.text.slice(document.start, document.end);
  const builder = new NodeBuilder(document, budget, report);
  try {
    loadAll(text, null, { ...OPTIONS, listener: (event, state) => builder[event](state) });
  } catch (error) {
    if (budget.isOverdrawn) throw error;
    concealIfSecret(document);
    report.add(diagnosticOf(error, document));
    return [];
  }
  return builder.roots.filter((root) => root.kind !== 'null');
}

/** For text that wasn't read far enough to know. */
function concealIfSecret({ source, start, end }: Span): void {
  if (/kind["']? *: *["']?Secret\b/.test(source.text.slice(start, end))) source.conceal(start, end);
}

function diagnosticOf(error: unknown, document: Span): Diagnostic {
  if (error instanceof DiagnosticError) {
    const { code, span, message } = error.diagnostic;
    return code === 'yaml-syntax' ? syntaxFault(document, span, message) : error.diagnostic;
  }
  if (!(error instanceof YAMLException)) throw error;
  const { source } = document;
  const at = Math.min(document.start + error.mark.position, document.end - 1);
  const reason = source.mayQuote(at, at + 1) ? error.reason : error.reason.replace(/ *["!<:].*/s, '');
  return syntaxFault(document, { source, start: at, end: at + 1 }, `invalid YAML: ${reason}`);
}
