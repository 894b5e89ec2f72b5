// Credentials go into a container between its creation and its start, so they need neither a shell nor a volume.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { blame, PlanError, type ContainerSpec } from '../../pod/index.ts';
import { isWithin } from '../../system/index.ts';
import { Refusal, type Api } from './api.ts';
import { putArchive, tarOf } from './archives.ts';
import { copyOut, exists } from './files.ts';

/** `onLend` hears of the paths, parents first, before they are made. What is there already stays: it may be the user's own. */
export async function lendHomeFiles(
  api: Api,
  { id, spec, folder }: { readonly id: string; readonly spec: ContainerSpec; readonly folder: string },
  onLend: (home: string, paths: readonly string[]) => void,
): Promise<void> {
  if (!spec.homeFiles?.length) return;
  const { uid, gid, home } = await accountOf(api, id, spec, folder);
  const made = new Map<string, Buffer | undefined>();
  const makeFolders = async (path: string): Promise<void> => {
    if (path === '/' || made.has(path) || (await exists(api, id, path))) return;
    await makeFolders(posix.dirname(path));
    made.set(path, undefined);
  };
  for (const { path: name, content } of spec.homeFiles) {
    const path = posix.resolve('/', home, name);
    await makeFolders(posix.dirname(path));
    if (made.has(posix.dirname(path)) || !(await exists(api, id, path))) made.set(path, Buffer.from(content));
  }
  onLend(home, [...made.keys()]);
  // An archive is unpacked in one file system, so each goes to the nearest folder that exists.
  for (const top of [...made.keys()].filter((path) => !made.has(posix.dirname(path)))) {
    const parent = posix.dirname(top);
    const entries = [...made].filter(([path]) => isWithin(top, path));
    const body = await tarOf(
      entries.map(([path, content]) => ({
        path: posix.relative(parent, path),
        mode: content ? 0o600 : 0o700,
        content,
        uid,
        gid,
      })),
    );
    await putArchive(api, id, parent, body).catch((error: unknown) => {
      throw error instanceof Refusal
        ? new PlanError('config', `credentials can't be put in ${home}: ${error.message}`)
        : blame('config', home, error);
    });
  }
}

async function accountOf(api: Api, id: string, { user = '', env }: ContainerSpec, folder: string) {
  const [name, group = ''] = user.split(':');
  const wanted = name || '0';
  const isNumber = /^\d+$/.test(wanted);
  const passwd = await copyOut(api, id, '/etc/passwd', folder);
  const rows = (passwd === undefined ? '' : readFileSync(passwd, 'utf8')).split('\n').map((line) => line.split(':'));
  const row = rows.find((fields) => fields[isNumber ? 2 : 0] === wanted);
  const uid = Number(isNumber ? wanted : row?.[2]) || 0;
  return { uid, gid: Number(group || row?.[3]) || 0, home: env.get('HOME') || row?.[5] || (uid === 0 ? '/root' : '/') };
}
