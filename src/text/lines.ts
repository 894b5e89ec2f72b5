/** Control characters, and those that reorder the text around them. Marks of direction, which names need, are neither. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

/** Keeps users' text from moving the cursor, recolouring the terminal or starting a line. */
export function printable(text: string): string {
  return printableLines(text).replaceAll('\n', '\uFFFD');
}

export function printableLines(text: string): string {
  return text.replace(UNPRINTABLE, '\uFFFD');
}

/** The same value, with escapes also for what JSON lets stand and a terminal acts on. */
export function printableJson(json: string): string {
  return json.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Each line break, with the blanks around it, becomes one blank. */
export function unwrapped(text: string): string {
  return text.replace(/\s+/g, (blanks) => (blanks.includes('\n') ? ' ' : blanks));
}

/** At most `width` characters, of which the last is `…` if some are left out. */
export function clipped(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(0, width - 1)).replace(/\p{Cs}$/u, '')}…`;
}
