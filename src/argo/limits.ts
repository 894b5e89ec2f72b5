// How large a run may be. docs/limits.md states the same figures.

/** How deep templates may call one another. Argo's own limit is 100. */
export const MAX_DEPTH = 1000;
/** Steps and dag templates running at once. It stops a recursion that branches long before it gets deep. */
export const MAX_OPEN_TEMPLATES = 20_000;
/** Steps and tasks that templates running inside themselves can have open. It stops a recursion that is wide. */
export const MAX_RECURSIVE_CALLS = 100_000;
/** Characters by which the inputs of all such templates exceed those of the level above. */
export const MAX_RECURSIVE_GROWTH = 64 * 2 ** 20;
/** Steps, tasks, items of loops and further attempts in one run. Each keeps over a kilobyte of the heap. */
export const MAX_CALLS = 1_200_000;
export const MAX_ITEMS = 1_000_000;
/** Characters in one string once its tags are filled in. */
export const MAX_TEXT_LENGTH = 64 * 2 ** 20;
/** Characters of a loop's item that its node's name shows. */
export const MAX_ITEM_LABEL_LENGTH = 1000;
