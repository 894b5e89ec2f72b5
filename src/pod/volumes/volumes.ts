import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { makeFolder, makeFolders, removeTree, replaceFile, resolveInside, withAccess } from '../../system/index.ts';
import type { DriverSetup } from '../contract.ts';
import { blame, PlanError } from '../errors.ts';
import { expandVariables } from '../spec/expansion.ts';
import type { Mount, Volume, VolumePath } from '../plan.ts';
import { fileNameFor } from '../driver/pod-folder.ts';
import { writeProjectedVolume } from './projected-volume.ts';
import type { BindMount } from '../runtime.ts';

/** Containers may run as any user. The folders above a volume keep this machine's other users out. */
const SHARED = 0o777;

/** A pod's volumes as folders on this machine. Each is made when it is first used, as one that nothing mounts needn't exist. */
export class PodVolumes {
  readonly #volumes: ReadonlyMap<string, Volume>;
  readonly #podFolder: string;
  readonly #setup: Pick<DriverSetup, 'config' | 'claimFolders'>;
  readonly #roots = new Map<string, string>();
  readonly #projectedFolders: string[] = [];

  constructor(volumes: readonly Volume[], podFolder: string, setup: Pick<DriverSetup, 'config' | 'claimFolders'>) {
    this.#volumes = new Map(volumes.map((volume) => [volume.name, volume]));
    this.#podFolder = podFolder;
    this.#setup = setup;
  }

  /** The volume's folder, or the file that a host volume names. */
  root(name: string): string {
    const known = this.#roots.get(name);
    if (known !== undefined) return known;
    const volume = this.#volumes.get(name);
    if (!volume) throw new PlanError('config', `volume "${name}" is not declared`);
    const root = inVolume(name, () => this.#make(volume));
    this.#roots.set(name, root);
    return root;
  }

  /** A path on this machine that is sure to be inside the volume. Its parent exists. */
  locate({ volume, path }: VolumePath): string {
    const root = this.root(volume);
    return inVolume(volume, () => {
      const located = resolveInside(root, path);
      if (dirname(located) !== root) makeFolders(dirname(located));
      return located;
    });
  }

  /** Puts a file or, with no `content`, a folder into a volume. */
  place(where: VolumePath, content: string | undefined, mode?: number): void {
    const path = this.locate(where);
    inVolume(where.volume, () =>
      content === undefined ? makeFolder(path, mode ?? SHARED) : replaceFile(path, content, mode ?? 0o644),
    );
  }

  /** Sorted so that parents come before their children. */
  bind(mounts: readonly Mount[], variables: ReadonlyMap<string, string>): BindMount[] {
    return mounts
      .map((mount) => {
        const volume = this.#volumes.get(mount.volume);
        const readOnly =
          mount.readOnly || volume?.kind === 'projected' || (volume?.kind === 'claim' && volume.readOnly);
        const source = this.#source(mount.volume, subPathOf(mount, variables));
        return {
          source,
          target: posix.resolve('/', mount.path),
          readOnly: readOnly ?? false,
          ...(volume?.kind === 'host' && { isUsers: true }),
          ...(volume?.kind === 'claim' && { isClaim: true }),
        };
      })
      .sort((a, b) => a.target.length - b.target.length);
  }

  /** Deletes the files that may hold Secrets' values. */
  async removeProjected(): Promise<void> {
    for (const folder of this.#projectedFolders) await removeTree(folder);
  }

  #source(volume: string, subPath: string): string {
    if (subPath === '') return this.root(volume);
    if (subPath.startsWith('/') || subPath.split('/').includes('..')) {
      throw new PlanError('config', `volume "${volume}": subPath "${subPath}" must be relative, without ".."`);
    }
    const source = this.locate({ volume, path: subPath });
    inVolume(volume, () => makeFolders(source));
    return source;
  }

  #make(volume: Volume): string {
    const own = `${this.#podFolder}/volume-${fileNameFor(volume.name)}`;
    switch (volume.kind) {
      case 'empty':
        makeFolder(own, SHARED);
        return own;
      case 'projected':
        this.#projectedFolders.push(own);
        writeProjectedVolume(own, volume, this.#setup.config);
        return own;
      case 'claim': {
        const claims = this.#setup.claimFolders[volume.scope];
        const folder = `${claims}/${fileNameFor(volume.claim)}`;
        mkdirSync(claims, { recursive: true, mode: 0o700 });
        makeFolder(folder, SHARED);
        return folder;
      }
      case 'host':
        return hostRoot(volume);
    }
  }
}

function hostRoot({ path, create }: Extract<Volume, { kind: 'host' }>): string {
  if (!existsSync(path)) {
    if (create === undefined) throw new Error(`${path} does not exist on this machine`);
    if (create === 'folder') mkdirSync(path, { recursive: true, mode: 0o755 });
    else writeFileSync(path, '', { flag: 'a', mode: 0o644 });
  }
  return realpathSync(path);
}

function subPathOf({ volume, subPath = '', subPathExpr }: Mount, variables: ReadonlyMap<string, string>): string {
  if (!subPathExpr) return subPath;
  // Kubernetes refuses these too: the mount would quietly land on another folder.
  for (const [, name] of subPathExpr.slice(0, subPathExpr.lastIndexOf(')') + 1).matchAll(/\$\$|\$\(([^)]*)\)/g)) {
    if (name !== undefined && !variables.get(name)) {
      throw new PlanError('config', `volume "${volume}": subPathExpr needs the variable ${name}, which has no value`);
    }
  }
  return expandVariables(subPathExpr, variables);
}

function inVolume<T>(name: string, work: () => T): T {
  try {
    return withAccess(work);
  } catch (error) {
    throw blame('config', `volume "${name}"`, error);
  }
}
