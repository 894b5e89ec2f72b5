// Owns expr's own functions, and the conversions that Argo adds to them.
import type { Signature } from '../function.ts';
import { bitFunctions } from './bits.ts';
import { collectionFunctions } from './collections.ts';
import { argoFunctions, conversionFunctions } from './conversions.ts';
import { loops } from './loops.ts';
import { numberFunctions } from './numbers.ts';
import { stringFunctions } from './strings.ts';
import { timeFunctions } from './times.ts';

export { argoFunctions, loops };

export const builtinFunctions = [
  ...stringFunctions,
  ...numberFunctions,
  ...bitFunctions,
  ...collectionFunctions,
  ...conversionFunctions,
  ...timeFunctions,
];

/** As the reference page groups them. */
export const builtinFamilies: readonly { title: string; functions: readonly Signature[] }[] = [
  { title: 'Strings', functions: stringFunctions },
  { title: 'Numbers', functions: numberFunctions },
  { title: 'Bits', functions: bitFunctions },
  { title: 'Lists and maps', functions: collectionFunctions },
  { title: 'Predicates', functions: loops },
  { title: 'Conversions', functions: [...conversionFunctions, ...argoFunctions] },
  { title: 'Times and durations', functions: timeFunctions },
];
