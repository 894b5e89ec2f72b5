import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildOnce } from '../../images/index.ts';
import { MachineError, requireTool, runTool } from '../../system/index.ts';

/** The machine's own, each bound over an empty file of the same name. */
export const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];

const LINKS = {
  fd: '/proc/self/fd',
  stdin: '/proc/self/fd/0',
  stdout: '/proc/self/fd/1',
  stderr: '/proc/self/fd/2',
  ptmx: 'pts/ptmx',
};

// The last steps of starting a container come after the machine's files are gone from view, and an image may hold
// no shell and no C library. So copies of these tools ride along in /dev, with their libraries and loader.
const TOOLS = ['umount', 'setpriv', 'unshare', 'env'] as const;
const TOOL_FOLDER = '.windlass';

/** The command that runs one of the machine's tools inside a container. */
export function carried(tool: (typeof TOOLS)[number]): string[] {
  const folder = `/dev/${TOOL_FOLDER}`;
  return [`${folder}/loader`, '--library-path', folder, `${folder}/${tool}`];
}

const ENV_SAYS = Buffer.from(`/dev/${TOOL_FOLDER}/env: `);

/** `env` reports a command that can't be run, under its own path, which would mean nothing to the user. */
export function withoutToolName(firstComplaint: Buffer): Buffer {
  return firstComplaint.subarray(0, ENV_SAYS.length).equals(ENV_SAYS)
    ? firstComplaint.subarray(ENV_SAYS.length)
    : firstComplaint;
}

/** Gives the folder that every container has as /dev. It is built again when the machine's tools change. */
export async function prepareDevFolder(cacheFolder: string): Promise<string> {
  const versions = TOOLS.map((tool) => statSync(requireTool(tool))).map(({ size, mtimeMs }) => [size, mtimeMs]);
  const key = createHash('sha256').update(JSON.stringify([DEVICES, LINKS, TOOLS, versions]));
  const folder = join(cacheFolder, `dev-${key.digest('hex').slice(0, 16)}`);
  await buildOnce(folder, async (draft) => {
    for (const name of ['.', 'pts', 'shm', TOOL_FOLDER]) {
      mkdirSync(join(draft, name), { recursive: true });
      chmodSync(join(draft, name), 0o755);
    }
    for (const name of DEVICES) writeFileSync(join(draft, name), '');
    for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, join(draft, name));
    for (const tool of TOOLS) await copyTool(tool, join(draft, TOOL_FOLDER));
  });
  return folder;
}

async function copyTool(tool: string, folder: string): Promise<void> {
  const copy = (source: string, name: string) => {
    copyFileSync(source, join(folder, name));
    chmodSync(join(folder, name), 0o755);
  };
  // Where coreutils is a single program, each tool is a `#!` line that names it.
  const program = /^#!\s*(\S+)/.exec(readFileSync(requireTool(tool), 'latin1'))?.[1] ?? requireTool(tool);
  copy(program, tool);
  const libraries = [...(await runTool('ldd', [program])).matchAll(/^\s*(\S+)(?: => (\/\S+))? \(0x/gm)];
  const loader = libraries.map(([, name = '']) => name).find((name) => name.startsWith('/'));
  if (loader === undefined) throw new MachineError(`the sandbox cannot find the dynamic loader of ${program}`);
  copy(loader, 'loader');
  for (const [, name = '', path] of libraries) if (path) copy(path, basename(name));
}
