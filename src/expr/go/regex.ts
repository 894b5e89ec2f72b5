// Go's regexp package on top of RE2, which runs in linear time.
import type { Matcher, RE2JS } from 're2js';
import { remember } from '../cache.ts';
import { LimitError, ValueError } from '../errors.ts';
import { checkTextLength, MAX_PATTERN_LENGTH } from '../limits.ts';
import { excerpt } from './strings.ts';

const REFERENCE = /\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))/gu;

export class Regex {
  readonly #compiled: RE2JS;

  constructor(compiled: RE2JS) {
    this.#compiled = compiled;
  }

  test(text: string): boolean {
    return this.#compiled.test(text);
  }

  find(text: string): string | undefined {
    return this.findAll(text, 1)[0];
  }

  /** A negative count is no limit. */
  findAll(text: string, count = -1): string[] {
    return Array.from(this.#matches(text, count), (match) => text.slice(match.start(), match.end()));
  }

  /** `$1` and `${name}` stand for groups. A name runs as far as it can, so `$1x` is the group "1x". */
  replaceAll(text: string, template: string): string {
    const names = new Map(Object.entries(this.#compiled.namedGroups()));
    return this.#replace(text, (match) => {
      let length = 0;
      return template.replace(REFERENCE, (_, braced?: string, bare?: string) => {
        const name = braced ?? bare;
        if (name === undefined) return '$';
        const group = /^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : names.get(name);
        const captured = group === undefined || group > match.groupCount() ? '' : (match.group(group) ?? '');
        checkTextLength((length += captured.length));
        return captured;
      });
    });
  }

  replaceAllLiteral(text: string, replacement: string): string {
    return this.#replace(text, () => replacement);
  }

  /** Into at most `count` parts, the last holding the rest; a negative count is no limit. */
  split(text: string, count = -1): string[] {
    if (count === 0) return [];
    if (text === '' && this.#compiled.pattern() !== '') return [''];
    const parts: string[] = [];
    let partStart = 0;
    let lastMatchStart = 0;
    for (const match of this.#matches(text, count)) {
      if (parts.length === count - 1) break;
      lastMatchStart = match.start();
      if (match.end() > 0) parts.push(text.slice(partStart, lastMatchStart));
      partStart = match.end();
    }
    return lastMatchStart === text.length ? parts : [...parts, text.slice(partStart)];
  }

  #replace(text: string, replacementOf: (match: Matcher) => string): string {
    let result = '';
    let at = 0;
    for (const match of this.#matches(text, -1)) {
      result += text.slice(at, match.start()) + replacementOf(match);
      checkTextLength(result.length);
      at = match.end();
    }
    return result + text.slice(at);
  }

  /** Go ignores an empty match that touches the match before it. */
  *#matches(text: string, count: number): Generator<Matcher> {
    const matcher = this.#compiled.matcher(text);
    let previousEnd = -1;
    for (let at = 0, found = 0; found !== count && at <= text.length && matcher.find(at);) {
      const end = matcher.end();
      const empty = matcher.start() === end;
      at = empty ? end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1) : end;
      if (empty && end === previousEnd) continue;
      previousEnd = end;
      found++;
      yield matcher;
    }
  }
}

export const compileRegex = remember(500, (pattern: string): Regex => {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new LimitError('a regular expression is longer than 20,000 characters');
  // Evaluation is synchronous, and most expressions never need RE2, so it is required on first use.
  const re2 = require('re2js') as typeof import('re2js');
  try {
    return new Regex(re2.RE2JS.compile(pattern));
  } catch (error) {
    if (!(error instanceof re2.RE2JSException)) throw error;
    const reason = error.message.replace('error parsing regexp: ', '').slice(0, 200);
    const hint = /\(\?<?[=!]|\\[1-9]/.test(pattern) ? 'RE2 has no lookaround and no backreferences' : undefined;
    throw new ValueError(`${excerpt(pattern)} is not a regular expression: ${reason}`, hint);
  }
});

export const quoteMeta = (text: string): string => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
