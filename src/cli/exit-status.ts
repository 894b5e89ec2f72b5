/** In order of badness: of several runs, the worst decides. */
export const EXIT = {
  succeeded: 0,
  failed: 1,
  invalid: 2,
  machine: 3,
  interrupted: 130,
} as const;
