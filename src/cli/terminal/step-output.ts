import { printable } from '../../text/index.ts';
import { painterFor, type Style } from './paint.ts';
import { prefixBytes, prefixBytesLent, prefixText } from './prefix-lines.ts';

const LABEL_STYLES: readonly Style[] = ['cyan', 'magenta', 'blue', 'green', 'yellow'];
/** A colour, which is captured; any other control sequence; a string, such as a title; or a lone control character. */
// oxlint-disable-next-line no-control-regex
const CONTROLS = /(\x1b\[[\d;:]*m)|\x1b\[[ -?]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[^\P{Cc}\t\n]/gu;
const RESET = '\x1b[0m';
/** A run that prints less at a time never needs the room that a lent result takes. */
const LEAST_LENT_BYTES = 4096;

/** Turns whole lines of a step's output into `[label] line`. Unless `stream` is a terminal, write them before the next call. */
export function labellerFor(stream: NodeJS.WriteStream): (label: string, lines: Buffer) => Buffer {
  const paint = painterFor(stream);
  return (label, lines) => {
    const prefix = `${paint(styleOf(label), `[${printable(label)}]`)} `;
    if (stream.isTTY) return Buffer.from(prefixText(prefix, forTerminal(lines.toString())));
    const holdsLastResult = stream.writableLength > 0;
    const lends = lines.length >= LEAST_LENT_BYTES && !holdsLastResult;
    return (lends ? prefixBytesLent : prefixBytes)(Buffer.from(prefix), lines);
  };
}

/** A step may colour its own lines but not move the cursor. Of a line that redrew itself, the last state stays. */
export function forTerminal(lines: string): string {
  const settled = (line: string) => {
    const drawn = line.split('\r').findLast((state) => state !== '') ?? '';
    const safe = drawn.replace(CONTROLS, '$1');
    return safe.includes('\x1b') ? safe + RESET : safe;
  };
  return lines.split('\n').map(settled).join('\n');
}

function styleOf(label: string): Style {
  const task = Buffer.from(label.split('/', 1)[0] ?? '');
  return LABEL_STYLES[task.reduce((sum, byte) => sum + byte, 0) % LABEL_STYLES.length] ?? 'cyan';
}
