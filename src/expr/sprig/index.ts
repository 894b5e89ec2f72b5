// Owns sprig's functions, which expressions call as `sprig.name(…)`: all that Argo offers, one file for each family.
import type { FunctionDefinition } from '../function.ts';
import { certificateFunctions } from './certificates.ts';
import { conversionFunctions } from './conversions.ts';
import { dateFunctions } from './dates.ts';
import { defaultFunctions } from './defaults.ts';
import { durationFunctions } from './durations.ts';
import { encodingFunctions } from './encodings.ts';
import { floatFunctions } from './floats.ts';
import { integerFunctions } from './integers.ts';
import { joiningFunctions } from './joining.ts';
import { jsonFunctions } from './json.ts';
import { layoutFunctions } from './layout.ts';
import { letterCaseFunctions } from './letter-case.ts';
import { listFilterFunctions } from './list-filters.ts';
import { listFunctions } from './lists.ts';
import { mapFunctions } from './maps.ts';
import { mergingFunctions } from './merging.ts';
import { passwordFunctions } from './passwords.ts';
import { pathFunctions } from './paths.ts';
import { randomFunctions } from './random.ts';
import { reflectionFunctions } from './reflection.ts';
import { regexFunctions } from './regexes.ts';
import { sequenceFunctions } from './sequences.ts';
import { stringFunctions } from './strings.ts';
import { urlFunctions } from './urls.ts';
import { versionFunctions } from './versions.ts';

/** In the order of the reference page. A note says what holds for a whole family. */
export const sprigFamilies: readonly { title: string; note?: string; functions: readonly FunctionDefinition[] }[] = [
  { title: 'Text', functions: stringFunctions },
  { title: 'Letter case', functions: letterCaseFunctions },
  { title: 'Indenting and wrapping', functions: layoutFunctions },
  { title: 'Joining and splitting', functions: joiningFunctions },
  { title: 'Regular expressions', note: "Patterns are in Go's RE2 syntax.", functions: regexFunctions },
  { title: 'Defaults and conditions', functions: defaultFunctions },
  { title: 'Loose conversions', functions: conversionFunctions },
  {
    title: 'Integer arithmetic',
    note: 'Arguments are converted as by `sprig.int`. Wrap the int64 result in `int(…)` to pass it to an `int` parameter.',
    functions: integerFunctions,
  },
  { title: 'Float arithmetic', note: 'Arguments are converted as by `sprig.float64`.', functions: floatFunctions },
  { title: 'Sequences', functions: sequenceFunctions },
  { title: 'Building and cutting lists', functions: listFunctions },
  { title: 'Searching and filtering lists', functions: listFilterFunctions },
  { title: 'Dictionaries', functions: mapFunctions },
  { title: 'Merging and copying', functions: mergingFunctions },
  { title: 'Reading and writing JSON', functions: jsonFunctions },
  { title: 'Encodings and digests', functions: encodingFunctions },
  { title: 'Dates', functions: dateFunctions },
  { title: 'Durations', functions: durationFunctions },
  { title: 'Paths', note: 'The separator is `/` on every system.', functions: pathFunctions },
  { title: 'URLs and hosts', functions: urlFunctions },
  { title: 'Versions', functions: versionFunctions },
  { title: 'Go types', functions: reflectionFunctions },
  { title: 'Random values', note: "All draw on the system's secure generator.", functions: randomFunctions },
  { title: 'Encryption and passwords', functions: passwordFunctions },
  {
    title: 'Keys and certificates',
    note: 'A certificate has the fields `Cert` and `Key`, both in PEM form. Each call makes a new one: use `let` to read both.',
    functions: certificateFunctions,
  },
];

export const sprigFunctions: readonly FunctionDefinition[] = sprigFamilies.flatMap((family) => family.functions);
