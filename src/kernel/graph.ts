/** For each name, the names that it waits for. Names that aren't keys are ignored. */
export type Dependencies = ReadonlyMap<string, readonly string[]>;

/**
 * Visits each name as soon as the visits of all that it waits for have resolved. Names that become ready together
 * go in sorted order, so the order of declaration can't matter even under a limit. There must be no cycle.
 */
export function runGraph(dependencies: Dependencies, visit: (name: string) => Promise<unknown>): Promise<void> {
  const names = [...dependencies.keys()].sort();
  const followers = new Map(names.map((name): [string, string[]] => [name, []]));
  const unmet = new Map<string, number>();
  for (const name of names) {
    const awaited = [...new Set(dependencies.get(name))].filter((other) => followers.has(other));
    for (const other of awaited) followers.get(other)?.push(name);
    unmet.set(name, awaited.length);
  }
  return new Promise((resolve, reject) => {
    let running = 0;
    let left = names.length;
    const settleIfIdle = () => {
      if (running > 0) return;
      if (left === 0) resolve();
      else reject(new Error('the graph has a cycle'));
    };
    const launch = async (name: string) => {
      running++;
      await visit(name);
      left--;
      for (const follower of followers.get(name) ?? []) {
        const count = (unmet.get(follower) ?? 0) - 1;
        unmet.set(follower, count);
        if (count === 0) launch(follower).catch(reject);
      }
      running--;
      settleIfIdle();
    };
    for (const name of names) if (unmet.get(name) === 0) launch(name).catch(reject);
    settleIfIdle();
  });
}

/** A path that ends where it starts, each name waiting for the next. */
export function findCycle(dependencies: Dependencies): string[] | undefined {
  const cleared = new Set<string>();
  for (const start of [...dependencies.keys()].sort()) {
    const path = [{ name: start, next: 0 }];
    const onPath = new Set([start]);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const name = cleared.has(top.name) ? undefined : dependencies.get(top.name)?.[top.next++];
      if (name === undefined) {
        cleared.add(top.name);
        onPath.delete(top.name);
        path.pop();
      } else if (onPath.has(name)) {
        const names = path.map((step) => step.name);
        return [...names.slice(names.indexOf(name)), name];
      } else {
        path.push({ name, next: 0 });
        onPath.add(name);
      }
    }
  }
  return undefined;
}
