// Reads the colours out of a terminal's text. Every other escape sequence, links included, is dropped.

export interface Pen {
  /** CSS colours. */
  readonly color?: string;
  readonly background?: string;
  readonly bold?: boolean;
  readonly dim?: boolean;
  readonly italic?: boolean;
  readonly underline?: boolean;
  readonly inverse?: boolean;
}

/** The pen from this offset of the plain text on. */
export interface Stroke {
  readonly start: number;
  readonly pen: Pen;
}

export interface Painted {
  readonly text: string;
  /** Empty for a line without colour. */
  readonly strokes: readonly Stroke[];
  /** What the next line starts with. */
  readonly pen: Pen;
}

export const PLAIN: Pen = {};
const NO_STROKES: readonly Stroke[] = [];

const CONTROL =
  // oxlint-disable-next-line no-control-regex -- control characters are what it is for
  /\x1b\[([0-?]*)[ -/]*([@-~])?|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]?|\r+$|[\0-\x08\x0b-\x1f\x7f]/g;

export function paint(line: string, initial: Pen = PLAIN): Painted {
  let [text, pen, from] = ['', initial, 0];
  let strokes: Stroke[] = pen === PLAIN ? [] : [{ start: 0, pen }];
  for (const { 0: control, 1: parameters = '', 2: command, index } of line.matchAll(CONTROL)) {
    text += line.slice(from, index);
    from = index + control.length;
    if (command === 'm') strokes.push({ start: text.length, pen: (pen = penAfter(pen, parameters)) });
    // A progress bar draws itself again and again; what it drew last is what counts.
    else if (control === '\r' && from < line.length) [text, strokes] = ['', [{ start: 0, pen }]];
  }
  return { text: text + line.slice(from), strokes: strokes.length > 0 ? strokes : NO_STROKES, pen };
}

const SWITCHES = new Map<number, Pen>([
  [1, { bold: true }],
  [2, { dim: true }],
  [3, { italic: true }],
  [4, { underline: true }],
  [7, { inverse: true }],
  [22, { bold: undefined, dim: undefined }],
  [23, { italic: undefined }],
  [24, { underline: undefined }],
  [27, { inverse: undefined }],
  [39, { color: undefined }],
  [49, { background: undefined }],
]);

function penAfter(before: Pen, parameters: string): Pen {
  // With colons, a true colour has an empty field for its colour space.
  const codes = parameters
    .replace(/\b4:\d/g, (style) => (style === '4:0' ? '24' : '4'))
    .replaceAll(':2::', ':2:')
    .split(/[;:]/)
    .map(Number);
  let pen = before;
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [tens, digit] = [Math.floor(code / 10), code % 10];
    const side = tens === 3 || tens === 9 ? 'color' : tens === 4 || tens === 10 ? 'background' : undefined;
    if (code === 0) pen = PLAIN;
    else if (SWITCHES.has(code)) pen = { ...pen, ...SWITCHES.get(code) };
    else if (side && digit < 8) pen = { ...pen, [side]: indexed(tens > 4 ? digit + 8 : digit) };
    else if (digit === 8 && tens >= 3 && tens <= 5) {
      const colour = codes.shift() === 5 ? indexed(codes.shift() ?? 0) : rgb(codes.splice(0, 3));
      if (side) pen = { ...pen, [side]: colour };
    }
  }
  return pen;
}

/** The first sixteen are the theme's, so that they can be read on its background. */
function indexed(index: number): string {
  if (index < 16) return `var(--ansi-${index === 8 ? 8 : index % 8})`;
  if (index >= 232) return rgb(Array<number>(3).fill(8 + 10 * (index - 232)));
  return rgb([36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6).map((level) => level && 55 + 40 * level));
}

function rgb([red = 0, green = 0, blue = 0]: readonly number[]): string {
  return `rgb(${red} ${green} ${blue})`;
}
