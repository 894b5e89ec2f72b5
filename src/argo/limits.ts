/** How deep templates may call one another. Argo's own limit is 100. */
export const MAX_DEPTH = 1000;
/** Steps and dag templates running at once. It stops a recursion that branches long before it gets deep. */
export const MAX_OPEN_TEMPLATES = 20_000;
export const MAX_ITEMS = 1_000_000;
/** Characters in one string once its tags are filled in. */
export const MAX_TEXT_LENGTH = 64 * 2 ** 20;
/** Characters of a loop's item that its node's name shows. */
export const MAX_ITEM_LABEL_LENGTH = 1000;
