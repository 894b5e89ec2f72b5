/** One word of a POSIX shell, whatever the text holds. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** As a user would type it: quoted only if it must be. */
export function asShellWord(text: string): string {
  return /^[\w./=:@%+,-]+$/.test(text) ? text : shellQuoted(text);
}
