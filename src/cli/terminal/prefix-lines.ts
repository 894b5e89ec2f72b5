// Putting a prefix before every line. A step may print gigabytes, and `replaceAll` on them costs more than reading and
// storing them does, so the usual chunk is copied four bytes at a time, in a third of that.

const ROOM_BYTES = 2 ** 23;
const WORD = 4;

/** `lines` ends in a newline. */
export function prefixText(prefix: string, lines: string): string {
  return `${prefix}${lines.slice(0, -1).replaceAll('\n', `\n${prefix.replaceAll('$', '$$$$')}`)}\n`;
}

/** As `prefixText`. Latin-1 carries every byte through unchanged. */
export function prefixBytes(prefix: Buffer, lines: Buffer): Buffer {
  return Buffer.from(prefixText(prefix.toString('latin1'), lines.toString('latin1')), 'latin1');
}

let prefixInRoom: typeof prefixBytes | undefined;

/** As `prefixBytes`, but the next call may overwrite the result. */
export function prefixBytesLent(prefix: Buffer, lines: Buffer): Buffer {
  return (prefixInRoom ??= makeRoom())(prefix, lines);
}

/** Only the pages that are used take memory, but V8 counts them all and collects garbage, so it isn't made at start-up. */
function makeRoom(): typeof prefixBytes {
  const room = Buffer.allocUnsafeSlow(ROOM_BYTES);
  const roomAsWords = new DataView(room.buffer);

  function copyLines(prefixAt: number, linesAt: number, end: number): number {
    // The loop is over a third faster on a view that V8 knows to be constant, and that it finds in a local.
    const words = roomAsWords;
    const prefixLength = linesAt - prefixAt;
    let to = 0;
    for (let from = linesAt; from < end;) {
      for (let at = 0; at < prefixLength; at += WORD)
        words.setInt32(to + at, words.getInt32(prefixAt + at, true), true);
      to += prefixLength;
      for (; ; from += WORD, to += WORD) {
        const word = words.getInt32(from, true);
        words.setInt32(to, word, true);
        const newlines = newlinesIn(word);
        if (newlines === 0) continue;
        const throughNewline = WORD - (Math.clz32(newlines & -newlines) >> 3);
        from += throughNewline;
        to += throughNewline;
        break;
      }
    }
    return to;
  }

  return (prefix, lines) => {
    // The input lies at the room's end, and the result grows from its start. Either may be overrun by part of a word.
    const end = room.length - WORD;
    const linesAt = end - lines.length;
    const prefixAt = linesAt - prefix.length;
    const longestResult = lines.length * (prefix.length + 1);
    if (longestResult + WORD > prefixAt || lines.at(-1) !== 0x0a) return prefixBytes(prefix, lines);
    room.set(prefix, prefixAt);
    room.set(lines, linesAt);
    return room.subarray(0, copyLines(prefixAt, linesAt, end));
  };
}

/** Zero, or else its lowest set bit is the top bit of the first newline: only a zero byte gains that by losing one. */
function newlinesIn(word: number): number {
  const zeroed = word ^ 0x0a0a0a0a;
  return (zeroed - 0x01010101) & ~zeroed & 0x80808080;
}
