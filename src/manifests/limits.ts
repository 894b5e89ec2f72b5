export const MAX_FILE_BYTES = 64 * 2 ** 20;
export const MAX_NESTING = 100;
/** How many values aliases may add to one document; each 64 characters of a string count as one more. */
export const MAX_ALIASED_VALUES = 1_000_000;
