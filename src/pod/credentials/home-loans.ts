// A home folder may be in a claim or be the user's own, where several containers share it and it outlives the engine.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { openIdRange } from '../../system/index.ts';
import { deleteLent, lendPrivateFiles, type FileOwner, type Lent } from './private-files.ts';
import type { PrivateFile } from '../runtime.ts';

interface Loan {
  /** A file with a line of JSON for each thing lent. */
  readonly note: string;
  readonly lent: Lent[];
  borrowers: number;
}

/** The credentials in the home folders of one run's containers. */
export class HomeLoans {
  readonly #folder: string;
  readonly #loans = new Map<string, Loan>();

  constructor(scratchFolder: string) {
    this.#folder = notesFolder(scratchFolder);
  }

  /** As `lendPrivateFiles`, but the files stay until the last container that shares `home` has given them back. */
  lend(home: string, files: readonly PrivateFile[], owner?: FileOwner): () => void {
    const loan = this.#loans.get(home) ?? { note: `${this.#folder}/${randomUUID()}`, lent: [], borrowers: 0 };
    lendPrivateFiles(home, files, owner, (lent) => {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      appendFileSync(loan.note, `${JSON.stringify({ home, ...lent })}\n`);
      loan.lent.push(lent);
    });
    this.#loans.set(home, loan);
    loan.borrowers++;
    return () => {
      if (--loan.borrowers > 0) return;
      this.#loans.delete(home);
      deleteLent(home, loan.lent);
      rmSync(loan.note, { force: true });
    };
  }
}

/** Deletes the credentials that a killed engine left in home folders. */
export async function takeBackHomeLoans(scratchFolder: string): Promise<void> {
  const folder = notesFolder(scratchFolder);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    await openIdRange();
    // A line that the kill cut short is of a file that was never written.
    const lines = readFileSync(`${folder}/${name}`, 'utf8').split('\n').slice(0, -1);
    for (const line of lines.reverse()) {
      const { home, ...lent } = JSON.parse(line) as Lent & { home: string };
      deleteLent(home, [lent]);
    }
    rmSync(`${folder}/${name}`);
  }
}

function notesFolder(scratchFolder: string): string {
  return `${scratchFolder}/loans`;
}
