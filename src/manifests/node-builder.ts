import type { Report } from './diagnostics.ts';
import { MAX_ALIASED_VALUES, MAX_NESTING } from './limits.ts';
import { isScalar, type Entry, type Mapping, type Node } from './nodes.ts';
import { readPlainScalar } from './plain-scalar.ts';
import type { Span } from './source.ts';

/** The part of js-yaml's state that its listener is documented to see, plus the node's tag and anchor. */
export interface ParserState {
  readonly position: number;
  readonly kind: string | null;
  readonly result: unknown;
  readonly tag?: string | null;
  readonly anchor?: string | null;
}

export class YamlFault extends Error {
  readonly span: Span;

  constructor(message: string, span: Span) {
    super(message);
    this.span = span;
  }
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

const BEFORE_CONTENT = /(?:\s+|#.*|[&!][^\s,[\]{}]*)*/y;
const BEFORE_COLON = /(?:\s|#.*\n)*:/y;
const ALIAS = /\*([^\s,[\]{}]+)/y;
const TYPED_TAG = /^\?$|:(?:int|float|bool|null)$/;

/** Builds nodes with spans from js-yaml's open and close events. */
export class NodeBuilder {
  readonly #document: Span;
  readonly #report: Report;
  readonly #anchors = new Map<string, Built>();
  readonly #open: { position: number; children: Built[] }[] = [];
  readonly roots: Node[] = [];
  #aliased = 0;

  constructor(document: Span, report: Report) {
    this.#document = document;
    this.#report = report;
  }

  open(state: ParserState): void {
    this.#open.push({ position: this.#document.start + state.position, children: [] });
  }

  close(state: ParserState): void {
    const { position = 0, children = [] } = this.#open.pop() ?? {};
    const built = this.#build(state, position, children);
    if (built.depth > MAX_NESTING) throw new YamlFault(`values nest more than ${MAX_NESTING} deep`, built.node);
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

    const start = Math.min(this.#match(BEFORE_CONTENT, opened)?.[0].length ?? 0, end - opened) + opened;
    if (kind === 'mapping' || kind === 'sequence') {
      const span = { source, start, end };
      const node: Node = Array.isArray(result)
        ? { kind: 'sequence', ...span, items: this.#items(children, result, span) }
        : this.#mapping(children, span);
      const weight = children.reduce((sum, child) => sum + child.weight, 1);
      return { node, result, end, weight, depth: 1 + children.reduce((most, child) => Math.max(most, child.depth), 0) };
    }
    const alias = start < end ? this.#match(ALIAS, start)?.[1] : undefined;
    if (alias !== undefined)
      return inner ?? this.#alias(alias, { source, start, end: start + alias.length + 1 }, state);
    return this.#scalar(state, start < end ? { source, start, end } : { source, start: opened, end: opened });
  }

  #scalar({ result, tag }: ParserState, { source, start, end }: Span): Built {
    const written = typeof result === 'string' ? result : '';
    const typed = tag ? TYPED_TAG.test(tag) : result === null;
    const { kind, text } = typed ? readPlainScalar(written) : { kind: 'string' as const, text: written };
    return { node: { kind, text, source, start, end }, result, end, weight: 1 + (text.length >> 6), depth: 0 };
  }

  #alias(name: string, span: Span, { result }: ParserState): Built {
    const target = this.#anchors.get(name);
    if (!target) throw new YamlFault(`the alias *${name} stands inside the value that it names`, span);
    this.#aliased += target.weight;
    if (this.#aliased > MAX_ALIASED_VALUES) {
      throw new YamlFault(`aliases expand to more than ${MAX_ALIASED_VALUES.toLocaleString('en')} values`, span);
    }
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
    const entries = new Map<string, Entry>();
    const written = new Set<string>();
    const put = (entry: Entry, at: Span) => {
      const name = entry.key.text;
      if (written.has(name))
        this.#report.warning(
          'duplicate-key',
          at,
          `"${name}" is set twice here; the later one wins`,
          name === 'apiVersion' ? 'is a "---" missing between two resources?' : undefined,
        );
      entries.set(name, entry);
    };
    for (let index = 0; index < children.length; index++) {
      const key = children[index];
      if (!key || key.node.start === key.node.end) continue;
      if (!isScalar(key.node)) throw new YamlFault('a key must be a plain value', key.node);
      const hasValue = this.#match(BEFORE_COLON, key.end) !== null;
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

  #match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#document.source.text);
  }
}

/** Of several merged mappings, the first that has a key wins. */
function mergedEntries(value: Node): Iterable<Entry> {
  const merged = new Map<string, Entry>();
  for (const mapping of value.kind === 'sequence' ? value.items : [value]) {
    if (mapping.kind !== 'mapping') throw new YamlFault('only mappings can be merged with "<<"', mapping);
    for (const [name, entry] of mapping.entries) if (!merged.has(name)) merged.set(name, entry);
  }
  return merged.values();
}
