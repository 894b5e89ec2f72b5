// Pure functions of text that several folders need. It imports nothing, and anything may import it.
export { counted } from './counted.ts';
export { formatNanos, HOUR, MICROSECOND, MILLISECOND, MINUTE, parseNanos, SECOND } from './duration.ts';
export { asFields, asFilled, asItems, tryParseJson, type Fields } from './json.ts';
export { withCommas } from './figures.ts';
export { clipped, printable, printableJson, printableLines, unwrapped } from './lines.ts';
export { asShellWord, shellQuoted } from './shell.ts';
export { didYouMean, nearest } from './suggest.ts';
export { matchesWildcard } from './wildcard.ts';
