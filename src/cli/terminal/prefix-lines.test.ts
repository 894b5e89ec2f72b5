import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prefixBytes, prefixBytesLent } from './prefix-lines.ts';

// Newlines often, and the bytes that arithmetic on words could mistake for one.
const bytes = fc.array(fc.oneof(fc.constantFrom(0x0a, 0x0b, 0x09, 0x8a, 0x00, 0xff), fc.nat(255)), { maxLength: 60 });

test.each([prefixBytes, prefixBytesLent])('%o prefixes every line and changes no byte', (prefixed) => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.constant('$& ')), bytes, (prefix, content) => {
      const lines = Buffer.from([...content, 0x0a]);
      const expected = lines.toString('latin1').replace(/[^\n]*\n/g, (line) => prefix + line);
      expect(prefixed(Buffer.from(prefix), lines).toString('latin1')).toBe(expected);
    }),
  );
});

test.each([83_053, 83_054, 83_055, 200_000])('%i empty lines, around what the room holds', (count) => {
  const prefix = 'p'.repeat(99);
  const result = prefixBytesLent(Buffer.from(prefix), Buffer.alloc(count, '\n'));
  expect(result.equals(Buffer.from(`${prefix}\n`.repeat(count)))).toBe(true);
});
