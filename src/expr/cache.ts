/** Remembers what `compute` gave for the latest `capacity` texts, so a long-lived process stays bounded. */
export function remember<T>(capacity: number, compute: (text: string) => T): (text: string) => T {
  let results = new Map<string, T>();
  let older = new Map<string, T>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    const result = older.get(text) ?? compute(text);
    if (results.size >= capacity) [older, results] = [results, new Map<string, T>()];
    results.set(text, result);
    return result;
  };
}
