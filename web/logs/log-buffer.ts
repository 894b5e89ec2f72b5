import type { LogPiece } from '../data/wire.ts';
import { paint, PLAIN, type Pen, type Stroke } from './ansi.ts';

export interface LogLine {
  /** Counts from 1, dropped lines included. */
  readonly number: number;
  readonly label: string;
  readonly container: string;
  readonly at: number;
  readonly text: string;
  readonly strokes: readonly Stroke[];
  /** The characters that it arrived as, which a slice of them may keep in memory. */
  readonly weight: number;
}

export const LOG_LIMITS = { lines: 100_000, characters: 16_000_000, perLine: 10_000 };

/** The newest lines of a log, within a bound on their memory. */
export class LogBuffer {
  readonly lines: LogLine[] = [];
  readonly labels = new Set<string>();
  total = 0;
  #characters = 0;
  readonly #pens = new Map<string, Pen>();
  readonly #limits: typeof LOG_LIMITS;

  constructor(limits = LOG_LIMITS) {
    this.#limits = limits;
  }

  add({ label, container, at, text: lines }: Omit<LogPiece, 'cursor'>): void {
    const { perLine } = this.#limits;
    let pen = this.#pens.get(label) ?? PLAIN;
    for (const line of lines.replace(/\n$/, '').split('\n')) {
      const painted = paint(line, pen);
      const text = painted.text.length > perLine ? `${painted.text.slice(0, perLine)}…` : painted.text;
      this.lines.push({
        number: ++this.total,
        label,
        container,
        at,
        text,
        strokes: painted.strokes,
        weight: line.length,
      });
      this.#characters += line.length;
      pen = painted.pen;
    }
    this.labels.add(label);
    if (pen === PLAIN) this.#pens.delete(label);
    else this.#pens.set(label, pen);
    if (this.lines.length > this.#limits.lines || this.#characters > this.#limits.characters) this.#trim();
  }

  /** A tenth goes at once, so that trimming stays cheap. */
  #trim(): void {
    const { lines, characters } = this.#limits;
    let dropped = 0;
    while (
      dropped < this.lines.length - 1 &&
      (this.lines.length - dropped > lines * 0.9 || this.#characters > characters * 0.9)
    ) {
      this.#characters -= this.lines[dropped++]?.weight ?? 0;
    }
    this.lines.splice(0, dropped);
  }
}

/** Finds the text as it is typed, in any case. */
export function patternFor(search: string): RegExp | undefined {
  return search ? new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`), 'gi') : undefined;
}

export interface Piece {
  readonly text: string;
  readonly pen: Pen;
  readonly isMatch: boolean;
}

/** A line cut wherever its colour changes or a match starts or ends. */
export function piecesOf({ text, strokes }: Pick<LogLine, 'text' | 'strokes'>, pattern: RegExp | undefined): Piece[] {
  const matches = pattern
    ? [...text.matchAll(pattern)].flatMap(({ 0: found, index }) => [index, index + found.length])
    : [];
  const cuts = [...new Set([0, ...strokes.map(({ start }) => start), ...matches])].filter((cut) => cut < text.length);
  let [stroke, edge] = [0, 0];
  return cuts
    .sort((a, b) => a - b)
    .map((start, index) => {
      while ((strokes[stroke]?.start ?? Infinity) <= start) stroke++;
      while ((matches[edge] ?? Infinity) <= start) edge++;
      return {
        text: text.slice(start, cuts[index + 1]),
        pen: strokes[stroke - 1]?.pen ?? PLAIN,
        isMatch: edge % 2 === 1,
      };
    });
}
