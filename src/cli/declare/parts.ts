// What the declarations of commands share. They load at every start, so each imports its command lazily.

export const FILES = 'YAML or JSON files, folders of them, or - for standard input';
export const RUN = "a run's name, the start of its id, or @latest";

/** Loads a command only when it is called, and takes the exit status from it. */
export function lazily<Arguments extends unknown[]>(load: () => Promise<(...parts: Arguments) => Promise<number>>) {
  return async (...parts: unknown[]) => {
    // Commander passes the arguments and options that are declared beside each call.
    process.exitCode = await (await load())(...(parts as Arguments));
  };
}
