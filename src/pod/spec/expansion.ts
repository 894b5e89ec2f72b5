/**
 * Kubernetes' `$(VAR)` expansion: `$$` is one `$`, a variable that isn't defined stays as written,
 * and a variable's value is not expanded again.
 */
export function expandVariables(text: string, variables: ReadonlyMap<string, string>): string {
  if (!text.includes('$')) return text;
  // No reference starts after the last `)`, and looking for the end of each `$(` there would be quadratic.
  const end = text.lastIndexOf(')') + 1;
  const expanded = text
    .slice(0, end)
    .replace(/\$\$|\$\(([^)]*)\)/g, (written, name?: string) =>
      name === undefined ? '$' : (variables.get(name) ?? written),
    );
  return expanded + text.slice(end).replaceAll('$$', '$');
}
