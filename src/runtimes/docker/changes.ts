// What a container wrote outside its volumes, as archives. Keeping the container, or an image of it, would keep the
// Secrets in its environment too.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { ContainerSpec } from '../../pod/index.ts';
import { isWithin } from '../../system/index.ts';
import { Refusal, type Api } from './api.ts';
import { getArchive, MODE, putArchive, tarOf } from './archives.ts';
import { exists } from './files.ts';

/** Each path is a call to the engine, and the run waits for them. */
const MOST_PATHS = 50;
const MOST_BYTES = 64 * 2 ** 20;
const MOST_CONTAINERS = 20;

const [CHANGED, ADDED] = [0, 1];
const ENGINES_OWN =
  /^\/(?:(?:dev|proc|sys)(?:\/|$)|etc\/(?:hosts|hostname|resolv\.conf|mtab)$|run\/(?:\.containerenv|secrets)|.*\/(?:docker|podman)-init$)/;

const containersSaved = new WeakMap<Api, number>();

/** Makes no folder if the changes are past the limits, or the engine won't give them. */
export async function saveChanges(api: Api, id: string, spec: ContainerSpec, folder: string): Promise<void> {
  const count = containersSaved.get(api) ?? 0;
  containersSaved.set(api, count + 1);
  if (count >= MOST_CONTAINERS) return;
  const archives = await fetchChanges(api, id, spec).catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
  if (!archives) return;
  mkdirSync(folder, { mode: 0o700 });
  for (const [index, archive] of [...archives.values()].entries()) writeFileSync(`${folder}/${index}.tar`, archive);
  writeFileSync(`${folder}/paths.json`, JSON.stringify([...archives.keys()]));
}

/** For a container that has not started. */
export async function restoreChanges(api: Api, id: string, folder: string): Promise<void> {
  const paths = JSON.parse(readFileSync(`${folder}/paths.json`, 'utf8')) as string[];
  for (const [index, path] of paths.entries()) {
    const parent = posix.dirname(path);
    // A folder above a mount point is the engine's to make, which it has not done yet.
    if (!(await exists(api, id, parent)))
      await putArchive(api, id, '/', await tarOf([{ path: parent.slice(1), mode: 0o755 }]));
    await putArchive(api, id, parent, readFileSync(`${folder}/${index}.tar`));
  }
}

async function fetchChanges(api: Api, id: string, spec: ContainerSpec): Promise<Map<string, Buffer> | undefined> {
  const changes = (await api.json<{ Path: string; Kind: number }[] | null>(`GET /containers/${id}/changes`)) ?? [];
  const isForeign = (path: string) =>
    ENGINES_OWN.test(path) ||
    spec.mounts.some(({ target }) => isWithin(target, path)) ||
    spec.homeFiles?.some((file) => path.endsWith(`/${file.path}`));
  const foreign = changes.map(({ Path }) => Path).filter(isForeign);
  const parents = new Set(changes.map(({ Path }) => posix.dirname(Path)));
  const wanted = new Map<string, number>();
  for (const { Path: path, Kind: kind } of changes.toSorted((a, b) => a.Path.length - b.Path.length)) {
    const isWhole = kind === ADDED || (kind === CHANGED && !parents.has(path));
    if (!isWhole || [...wanted.keys()].some((taken) => isWithin(taken, path)) || isForeign(path)) continue;
    if (![...foreign, ...spec.mounts.map(({ target }) => target)].some((other) => isWithin(path, other)))
      wanted.set(path, kind);
    if (wanted.size > MOST_PATHS) return undefined;
  }
  const archives = new Map<string, Buffer>();
  let bytes = 0;
  for (const [path, kind] of wanted) {
    const { content, mode } = await getArchive(api, id, path);
    if (kind === CHANGED && mode & MODE.folder) {
      content.destroy();
      continue;
    }
    const chunks: Buffer[] = [];
    for await (const chunk of content as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > MOST_BYTES) return undefined;
      chunks.push(chunk);
    }
    archives.set(path, Buffer.concat(chunks));
  }
  return archives;
}
