import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

function chosen(variable: string, xdgVariable: string, xdgDefault: string): string {
  const { [variable]: own, [xdgVariable]: xdg } = process.env;
  return resolve(own || join(xdg || join(homedir(), xdgDefault), 'windlass'));
}

/** Holds history, logs and artifacts. */
export function homeFolder(): string {
  return chosen('WINDLASS_HOME', 'XDG_STATE_HOME', '.local/state');
}

/** Holds unpacked images. */
export function cacheFolder(): string {
  return chosen('WINDLASS_CACHE', 'XDG_CACHE_HOME', '.cache');
}

export function runsFolder(home: string): string {
  return join(home, 'runs');
}

/** Holds a folder for each run that has kept the files of failed pods. */
export function keptFolder(home: string): string {
  return join(home, 'kept');
}

export type RunPaths = ReturnType<typeof runPaths>;

export function runPaths(home: string, uid: string) {
  const folder = join(runsFolder(home), uid);
  return {
    folder,
    lock: join(folder, 'lock'),
    log: join(folder, 'log'),
    claims: join(folder, 'claims'),
    kept: join(keptFolder(home), uid),
    /** All that is needed only while the run is unfinished. */
    work: join(folder, 'work'),
  };
}
