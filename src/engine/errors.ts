/** What the user asked for makes no sense, and nothing was done. For faults that have no place in a file. */
export class UsageError extends Error {}

/** The engine was told to leave a run unfinished. */
export class Halted extends Error {}
