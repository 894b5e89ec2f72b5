import { withCommas } from '../text/index.ts';
import { DiagnosticError, type Report } from './diagnostics.ts';
import { MAX_ALIASED_VALUES, MAX_NESTING } from './limits.ts';
import { warnOfLookalikes } from './lookalikes.ts';
import { isScalar, type Entry, type Mapping, type Node } from './nodes.ts';
import { readPlainScalar } from './plain-scalar.ts';
import type { Span } from './source.ts';
import type { ValueBudget } from './value-budget.ts';

/** The part of js-yaml's state that its listener is documented to see, plus the node's tag and anchor. */
interface ParserState {
  readonly position: number;
  readonly kind: string | null;
  readonly result: unknown;
  readonly tag?: string | null;
  readonly anchor?: string | null;
}

interface Built {
  readonly node: Node;
  /** js-yaml's own value, by which a node that closes twice is recognised. */
  readonly result: unknown;
  readonly end: number;
  /** Size and depth with aliases written out. */
  readonly weight: number;
  readonly depth: number;
}

const PROPERTY = /[^\s,[\]{}]*/y;
const ALIAS = /\*([^\s,[\]{}]+)/y;
const TYPED_TAG = /^\?$|:(?:int|float|bool|null)$/;
const NO_ENTRIES: Mapping['entries'] = new Map();

/** Builds nodes with spans from js-yaml's open and close events. Throws a `DiagnosticError` for what it can't build. */
export class NodeBuilder {
  readonly #document: Span;
  readonly #budget: ValueBudget;
  readonly #report: Report;
  readonly #anchors = new Map<string, Built>();
  readonly #open: { position: number; children: Built[] }[] = [];
  readonly roots: Node[] = [];
  #aliased = 0;

  constructor(document: Span, budget: ValueBudget, report: Report) {
    this.#budget = budget;
    this.#document = document;
    this.#report = report;
  }

  open(state: ParserState): void {
    const { source, start } = this.#document;
    const position = start + state.position;
    // This only guards the parser's stack. A level may open twice, so the true depth is known when it closes.
    if (this.#open.length > 2 * MAX_NESTING + 2) throw tooDeep({ source, start: position, end: position + 1 });
    this.#open.push({ position, children: [] });
  }

  close(state: ParserState): void {
    const { position = 0, children = [] } = this.#open.pop() ?? {};
    const built = this.#build(state, position, children);
    if (built.depth > MAX_NESTING) throw tooDeep(built.node);
    if (state.anchor) this.#anchors.set(state.anchor, built);
    const parent = this.#open.at(-1);
    if (parent) parent.children.push(built);
    else this.roots.push(built.node);
  }

  #build(state: ParserState, opened: number, children: Built[]): Built {
    const { source } = this.#document;
    const { kind, result } = state;
    const end = this.#document.start + state.position;
    // A value that might have been a key closes once as that key, and again as itself.
    const inner = children.at(-1);
    if (inner && result !== null && inner.result === result && (kind !== 'scalar' || !state.tag)) return inner;

    const start = this.#startOfContent(opened, end);
    if (kind === 'mapping' || kind === 'sequence') {
      const span = { source, start, end };
      this.#budget.spend(1, span);
      const node: Node = Array.isArray(result)
        ? { kind: 'sequence', source, start, end, items: this.#items(children, result, span) }
        : this.#mapping(children, span);
      const weight = children.reduce((sum, child) => sum + child.weight, 1);
      return { node, result, end, weight, depth: 1 + children.reduce((most, child) => Math.max(most, child.depth), 0) };
    }
    const alias = start < end && source.text[start] === '*' ? this.#match(ALIAS, start)?.[1] : undefined;
    if (alias !== undefined)
      return inner ?? this.#alias(alias, { source, start, end: start + alias.length + 1 }, state);
    return this.#scalar(state, start < end ? { source, start, end } : { source, start: opened, end: opened });
  }

  #scalar({ result, tag }: ParserState, { source, start, end }: Span): Built {
    const written = typeof result === 'string' ? result : '';
    const typed = tag ? TYPED_TAG.test(tag) : result === null;
    const { kind, text } = typed ? readPlainScalar(written) : { kind: 'string' as const, text: written };
    const node = { kind, text, source, start, end };
    this.#budget.spend(1, node);
    if (tag === '?') warnOfLookalikes(node, this.#report);
    return { node, result, end, weight: 1 + (text.length >> 6), depth: 0 };
  }

  #alias(name: string, span: Span, { result }: ParserState): Built {
    const target = this.#anchors.get(name);
    if (!target) throw invalid(span, `the alias *${name} stands inside the value that it names`);
    this.#aliased += target.weight;
    if (this.#aliased > MAX_ALIASED_VALUES) {
      const message = `aliases expand to more than the limit of ${withCommas(MAX_ALIASED_VALUES)} values`;
      throw new DiagnosticError('too-large', span, message);
    }
    this.#budget.spend(target.weight, span);
    return { ...target, result, end: span.end };
  }

  // js-yaml fires no event for a dash with nothing after it, nor for the mapping in `[a: b]`.
  #items(children: readonly Built[], results: readonly unknown[], span: Span): Node[] {
    let next = 0;
    return results.map((result): Node => {
      const child = children[next];
      if (child && child.result === result) {
        next++;
        return child.node;
      }
      if (result === null || !child) return { ...span, kind: 'null', text: 'null' };
      next += 2;
      return this.#mapping(children.slice(next - 2, next), child.node);
    });
  }

  #mapping(children: readonly Built[], { source, start, end }: Span): Mapping {
    if (children.length === 0) return { kind: 'mapping', source, start, end, entries: NO_ENTRIES };
    const entries = new Map<string, Entry>();
    const written = new Set<string>();
    const put = (entry: Entry, at: Span) => {
      const name = entry.key.text;
      if (written.has(name)) {
        const hint = name === 'apiVersion' ? 'is a "---" missing between two resources?' : undefined;
        this.#report.warning('duplicate-key', at, `"${name}" is set twice here; the later one wins`, hint);
      }
      entries.set(name, entry);
    };
    for (let index = 0; index < children.length; index++) {
      const key = children[index];
      if (!key || key.node.start === key.node.end) continue;
      if (!isScalar(key.node)) throw invalid(key.node, 'a key must be a plain value');
      const hasValue = source.text[afterBlanks(source.text, key.end)] === ':';
      const value = (hasValue ? children[++index]?.node : undefined) ?? { ...key.node, kind: 'null', text: 'null' };
      if (key.node.text === '<<' && source.text.startsWith('<<', key.node.start)) {
        for (const entry of mergedEntries(value)) put(entry, key.node);
      } else {
        put({ key: key.node, value }, key.node);
        written.add(key.node.text);
      }
    }
    return { kind: 'mapping', source, start, end, entries };
  }

  /** A node opens before the comments, the anchor and the tag that precede it. */
  #startOfContent(opened: number, end: number): number {
    const { text } = this.#document.source;
    let at = afterBlanks(text, opened);
    while (at < end && (text[at] === '&' || text[at] === '!')) {
      at = afterBlanks(text, at + (this.#match(PROPERTY, at)?.[0].length ?? 1));
    }
    return Math.min(at, end);
  }

  #match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#document.source.text);
  }
}

/** Comments count as blank. A pattern that repeats over lines would overflow its stack on a few million. */
function afterBlanks(text: string, from: number): number {
  for (let at = from; ; at++) {
    const character = text[at];
    if (character === '#') at = text.indexOf('\n', at);
    else if (character !== ' ' && character !== '\n' && character !== '\t' && character !== '\r') return at;
    if (at < 0) return text.length;
  }
}

function invalid(span: Span, message: string): DiagnosticError {
  return new DiagnosticError('yaml-syntax', span, message);
}

function tooDeep(span: Span): DiagnosticError {
  return new DiagnosticError('too-deep', span, `values nest more than ${MAX_NESTING} deep`);
}

/** Of several merged mappings, the first that has a key wins. */
function mergedEntries(value: Node): Iterable<Entry> {
  const merged = new Map<string, Entry>();
  for (const mapping of value.kind === 'sequence' ? value.items : [value]) {
    if (mapping.kind !== 'mapping') throw invalid(mapping, 'only mappings can be merged with "<<"');
    for (const [name, entry] of mapping.entries) if (!merged.has(name)) merged.set(name, entry);
  }
  return merged.values();
}
