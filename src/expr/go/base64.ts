import { ValueError } from '../errors.ts';
import { checkTextLength } from '../limits.ts';
import { fromBytes, toBytes } from './strings.ts';

export function encodeBase64(text: string): string {
  checkTextLength((text.length * 4) / 3);
  return toBytes(text).toString('base64');
}

/** Strict, as Go is: padding is required and only line breaks are skipped. Sprig returns the message as a value. */
export function decodeBase64(text: string): string {
  const fault = findFault(text);
  if (fault !== undefined) throw new ValueError(`illegal base64 data at input byte ${fault}`);
  return fromBytes(Buffer.from(text, 'base64'));
}

/** The offset that Go blames. All before it is ASCII, so characters and bytes agree. */
function findFault(text: string): number | undefined {
  const skipBreaks = (from: number) => from + text.slice(from).search(/[^\r\n]|$/);
  const stop = text.search(/[^A-Za-z\d+/\r\n]|$/);
  const pending = text.slice(0, stop).replace(/[\r\n]/g, '').length % 4;
  if (stop === text.length) return pending === 0 ? undefined : stop - pending;
  if (text[stop] !== '=' || pending < 2) return stop;
  let at = skipBreaks(stop + 1);
  if (pending === 2) {
    if (at === text.length) return at;
    if (text[at] !== '=') return at - 1;
    at = skipBreaks(at + 1);
  }
  return at < text.length ? at : undefined;
}
