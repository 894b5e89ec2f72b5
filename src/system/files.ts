import { closeSync, fchmodSync, openSync, readFileSync, renameSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { errorCode, errorMessage, MachineError } from './errors.ts';

/** Writes a new file with exactly this mode. It replaces what was there, so it can't block on a FIFO or follow a link. */
export function replaceFile(path: string, content: string | Buffer, mode: number): void {
  let file: number;
  try {
    file = openSync(path, 'wx', mode);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    unlinkSync(path);
    file = openSync(path, 'wx', mode);
  }
  try {
    writeFileSync(file, content);
    fchmodSync(file, mode);
  } finally {
    closeSync(file);
  }
}

/** Writes a file that appears whole, or not at all. */
export function writeAtomically(path: string, content: string, mode?: number): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Gives undefined if `work` fails for want of a file. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Undefined for a file that is missing or empty. The error never quotes the file, which may hold passwords. */
export function readJsonFile(path: string): unknown {
  try {
    const text = unlessMissing(() => readFileSync(path, 'utf8'))?.trim();
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    const why = error instanceof SyntaxError ? 'it is not JSON' : errorMessage(error);
    throw new MachineError(`${path} can't be read: ${why}`);
  }
}
