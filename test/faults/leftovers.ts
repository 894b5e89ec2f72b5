import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const NO_PROC = existsSync('/proc/self/cmdline') ? undefined : 'there is no /proc to find processes in';

/** The command lines of all processes that have this text in theirs, or in their environment. */
export function processesWith(text: string): string[] {
  const read = (path: string) => {
    try {
      return readFileSync(path, 'latin1');
    } catch {
      return ''; // It has just ended, or is another user's.
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((id) => (read(`/proc/${id}/cmdline`) + read(`/proc/${id}/environ`)).includes(text))
    .map((id) => read(`/proc/${id}/cmdline`).replaceAll('\0', ' '));
}
