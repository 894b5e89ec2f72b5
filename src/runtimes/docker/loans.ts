// Credentials that were put into a volume outlive their container, and other containers may be using them.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { mountAt, type BindMount } from '../../pod/index.ts';
import type { Toolbox } from './toolbox.ts';

/** What was lent to one home folder. Plain data, so that the run's note can hold it. */
export interface Loan {
  /** On this machine. */
  readonly home: string;
  /** The ids of the containers that use it. */
  readonly borrowers: readonly string[];
  /** Parents first: each a volume's folder on this machine, and a path in it. */
  readonly lent: readonly (readonly [volume: string, path: string])[];
}

// The step may keep files of its own in a folder.
const DELETE = 'for path; do if [ -d "$path" ]; then rmdir "$path" 2>&- || :; else rm -f "$path" || exit; fi; done';

export class Loans {
  readonly #toolbox: Toolbox;
  readonly #save: (loans: readonly Loan[]) => void;
  #loans: readonly Loan[];

  constructor(toolbox: Toolbox, open: readonly Loan[], save: (loans: readonly Loan[]) => void) {
    this.#toolbox = toolbox;
    this.#loans = open;
    this.#save = save;
  }

  /** `home` and `paths` are as the container sees them. */
  add(id: string, mounts: readonly BindMount[], home: string, paths: readonly string[]): void {
    const lent = paths.flatMap((path) => inVolume(mounts, path));
    const place = inVolume(mounts, home)[0] ?? lent[0];
    if (!place) return;
    const here = posix.join(...place);
    const shared = this.#loans.find((loan) => loan.home === here);
    const loan = {
      home: here,
      borrowers: [...(shared?.borrowers ?? []), id],
      lent: [...(shared?.lent ?? []), ...lent],
    };
    this.#replace(here, [loan]);
  }

  /** Deletes the files, unless another container still has them. */
  async giveBack(id: string): Promise<void> {
    const loan = this.#loans.find(({ borrowers }) => borrowers.includes(id));
    if (!loan) return;
    const borrowers = loan.borrowers.filter((other) => other !== id);
    if (borrowers.length === 0) await takeBack(this.#toolbox, loan);
    // Another may have joined meanwhile.
    const now = this.#loans.find(({ home }) => home === loan.home) ?? loan;
    const left = now.borrowers.filter((other) => other !== id);
    this.#replace(loan.home, left.length > 0 ? [{ ...now, borrowers: left }] : []);
  }

  #replace(home: string, loans: readonly Loan[]): void {
    this.#save((this.#loans = [...this.#loans.filter((loan) => loan.home !== home), ...loans]));
  }
}

export async function takeBack(toolbox: Toolbox, { lent }: Loan): Promise<void> {
  const volumes = [...new Set(lent.map(([volume]) => volume))].filter((volume) => existsSync(volume));
  if (volumes.length === 0) return;
  const paths = lent.map(([volume, path]) => posix.join(`/volume${volumes.indexOf(volume)}`, path)).reverse();
  const mounts = volumes.map((source, index) => ({ source, target: `/volume${index}`, readOnly: false }));
  await toolbox.run("credentials can't be taken back", DELETE, paths, mounts);
}

function inVolume(mounts: readonly BindMount[], path: string): Loan['lent'] {
  const mount = mountAt(mounts, path);
  return mount && !mount.readOnly ? [[mount.source, posix.relative(mount.target, path)]] : [];
}
