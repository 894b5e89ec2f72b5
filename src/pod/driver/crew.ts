import type { ContainerPlan } from '../plan.ts';

/** The main containers that are at work. Any of them may still be writing to the volumes that hold another's outputs. */
export class Crew {
  readonly #working = new Set<ContainerPlan>();
  readonly #waiting: (() => void)[] = [];

  join(container: ContainerPlan): void {
    this.#working.add(container);
  }

  leave(container: ContainerPlan): void {
    this.#working.delete(container);
    if (this.#working.size === 0) for (const wake of this.#waiting.splice(0)) wake();
  }

  /** Leaves, and resolves when all the others have. */
  outlast(container: ContainerPlan): Promise<void> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.leave(container);
    });
  }
}
