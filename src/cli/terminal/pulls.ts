import type { PullProgress } from '../../images/index.ts';
import { printable } from '../../text/index.ts';
import { formatElapsed } from './elapsed.ts';

const BAR_COLUMNS = 20;
const LINE_EVERY_MS = 10_000;

/** Follows the images that are being pulled. */
export class Pulls {
  readonly #open = new Map<string, { progress: PullProgress; readonly startedAt: number; toldAt: number }>();

  /** Gives a line for a log: at the start, now and then, and at the end. A failure is told by the task that it fails. */
  update(progress: PullProgress, now = Date.now()): string | undefined {
    const { image, stage, totalBytes } = progress;
    const pull = this.#open.get(image);
    if (stage === 'done' || stage === 'failed') {
      this.#open.delete(image);
      if (!pull || stage === 'failed') return undefined;
      return `Pulled ${image} (${megabytes(totalBytes)} MB) in ${formatElapsed(now - pull.startedAt)}`;
    }
    if (!pull) {
      this.#open.set(image, { progress, startedAt: now, toldAt: now });
      return `Pulling ${image} (${megabytes(totalBytes)} MB)`;
    }
    pull.progress = progress;
    if (now - pull.toldAt < LINE_EVERY_MS) return undefined;
    pull.toldAt = now;
    return `Pulling ${image}: ${amountOf(progress)}`;
  }

  bars(columns: number): string[] {
    return [...this.#open.values()].map(({ progress }) => {
      const filled = Math.floor((BAR_COLUMNS * progress.bytes) / (progress.totalBytes || 1));
      const bar = '█'.repeat(filled).padEnd(BAR_COLUMNS, '░');
      return `${bar} ${amountOf(progress)}  ${printable(progress.image)}`.slice(0, columns);
    });
  }
}

function amountOf({ stage, bytes, totalBytes }: PullProgress): string {
  return `${stage === 'unpacking' ? 'unpacked ' : ''}${megabytes(bytes)} of ${megabytes(totalBytes)} MB`;
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}
