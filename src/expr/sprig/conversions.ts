import { defineFunction } from '../function.ts';
import { formatValue } from '../go/format.ts';
import { parseInteger } from '../go/numbers.ts';
import { int64, typedList } from '../value.ts';
import { toFloat, toInt, toText, toTexts } from './cast.ts';

/** What Go's parser returns beside its error: the nearest int for a number too large, and 0 for junk. */
export function parseOrClamp(text: string): bigint {
  const parsed = parseInteger(text, 10);
  if (parsed !== undefined || !/^[-+]?\d+$/.test(text)) return parsed ?? 0n;
  return text.startsWith('-') ? -(2n ** 63n) : 2n ** 63n - 1n;
}

export const conversionFunctions = [
  defineFunction({
    name: 'int',
    params: ['value: any'],
    returns: 'int',
    summary: 'Converts to an int, cutting off a fraction. Junk gives 0, and a leading `0` means octal.',
    example: ["sprig.int('41.9') + 1", '42'],
    run: toInt,
  }),
  defineFunction({
    name: 'int64',
    params: ['value: any'],
    returns: 'int64',
    summary: 'Like `int`, to an int64.',
    example: ["sprig.int64('0xff')", '255'],
    run: (value) => int64(toInt(value)),
  }),
  defineFunction({
    name: 'atoi',
    params: ['text: string'],
    returns: 'int',
    summary: 'Reads a decimal int. Junk gives 0.',
    example: ["sprig.atoi('08')", '8'],
    run: parseOrClamp,
  }),
  defineFunction({
    name: 'float64',
    params: ['value: any'],
    returns: 'float',
    summary: 'Converts to a float. Junk gives 0.',
    example: ["sprig.float64('2.5e3')", '2500'],
    run: toFloat,
  }),
  defineFunction({
    name: 'toDecimal',
    params: ['octal: any'],
    returns: 'int64',
    summary: 'Reads octal digits. Junk gives 0.',
    example: ["sprig.toDecimal('755')", '493'],
    run(octal) {
      const text = formatValue(octal);
      return int64(/^[-+]?[0-7]+$/.test(text) ? (parseInteger(text.replace(/\d/, '0$&'), 0) ?? 0n) : 0n);
    },
  }),
  defineFunction({
    name: 'toString',
    params: ['value: any'],
    returns: 'string',
    summary: "The value in Go's default format.",
    example: ["sprig.toString([1, 'a'])", '[1 a]'],
    run: toText,
  }),
  defineFunction({
    name: 'toStrings',
    params: ['list: any'],
    returns: 'string[]',
    summary: 'Each item as a string, leaving out nil.',
    example: ['sprig.toStrings([80, 443])', '["80","443"]'],
    run: (list) => typedList('string', toTexts(list)),
  }),
];
