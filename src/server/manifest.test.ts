import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeSource, parseDocuments, Report, toJson } from '../manifests/index.ts';
import { manifestOf } from './manifest.ts';

const TRAPS = [
  'y',
  'No',
  '08',
  '0644',
  '1_000',
  '1e3',
  '.5',
  '~',
  '',
  '<<',
  '1:30',
  '2030-01-01',
  '---',
  'a\n---\nb',
  '\r\n',
];
const PIECES = [...TRAPS, '\n', ' ', '\t', '#', ': ', '"', 'é', '\u0085', '\u2028', '\ufeff', '\0', '{{a}}'];

test('the YAML of a resource reads back as the JSON that was sent', () => {
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join(''));
  const scalar = fc.oneof(text, fc.string(), fc.integer(), fc.constantFrom(1.5, 1e21, 1e-7, true, null));
  fc.assert(
    fc.property(fc.dictionary(text, fc.oneof(scalar, fc.array(scalar)), { noNullPrototype: true }), (spec) => {
      const { name, text } = manifestOf({ kind: 'K', spec });
      const report = new Report();
      const documents = parseDocuments(decodeSource(name, Buffer.from(text), report)!, report);
      expect(documents.map((node) => toJson(node))).toEqual([{ kind: 'K', spec }]);
    }),
    { numRuns: 1000 },
  );
});
