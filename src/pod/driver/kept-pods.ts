import { mkdirSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { removeTree } from '../../system/index.ts';
import { fileNameFor } from './pod-folder.ts';
import type { PodResult } from '../result.ts';

const MOST_PODS = 10;

/** The folders of the pods of a run that failed last, put aside for a shell. */
export class KeptPods {
  readonly #folder: string;
  readonly #failed = new Set<string>();
  readonly #kept: string[] = [];

  constructor(folder: string) {
    this.#folder = folder;
  }

  folderOf(id: string): string {
    return `${this.#folder}/${fileNameFor(id)}`;
  }

  note(id: string, { outcome, containers }: PodResult): void {
    const hasRun = containers.some(({ startedAt }) => startedAt !== undefined);
    if (hasRun && outcome !== 'succeeded' && outcome !== 'stopped') this.#failed.add(id);
  }

  /** Takes the pod's folder away if the pod failed. Keeping it is a courtesy, so no failure to do so is the run's. */
  async offer(id: string, folder: string): Promise<void> {
    if (!this.#failed.delete(id)) return;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      await rename(folder, this.folderOf(id));
    } catch {
      return;
    }
    const oldest = this.#kept.push(id) > MOST_PODS ? this.#kept.shift() : undefined;
    if (oldest !== undefined) await removeTree(this.folderOf(oldest));
  }
}
