// What reading may cost. docs/limits.md states the same figures.
export const MAX_FILE_BYTES = 64 * 2 ** 20;
export const MAX_LINES = 5_000_000;
export const MAX_DOCUMENTS = 1_000_000;
/** In all the files that one command reads resources from. */
export const MAX_INPUT_BYTES = 256 * 2 ** 20;
/** Likewise in all of them: scalars, lists, mappings and keys, with aliases written out. Each is an object in memory. */
export const MAX_VALUES = 5_000_000;
/** How many values aliases may add to one document; each 64 characters of a string count as one more. */
export const MAX_ALIASED_VALUES = 1_000_000;
export const MAX_NESTING = 100;
/** Of each severity. */
export const MAX_DIAGNOSTICS = 100_000;
