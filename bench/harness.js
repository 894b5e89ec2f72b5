import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

export const repository = fileURLToPath(new URL('..', import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'windlass-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Extra certificates triple Node's start-up, which would flatter every ratio.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
const env = { ...inherited, WINDLASS_HOME: join(scratch, 'home'), WINDLASS_CACHE: join(scratch, 'cache') };

export const BARE_NODE = [process.execPath, '-e', '0'];

export function windlass(...args) {
  return [process.execPath, join(repository, 'bin/windlass.js'), ...args];
}

/** Wall time in milliseconds. A command that fails is no measurement, so it throws. */
export function timeOnce([command, ...args]) {
  const outputPath = join(scratch, 'output');
  const output = openSync(outputPath, 'w');
  const start = performance.now();
  const { status } = spawnSync(command, args, { env, cwd: scratch, stdio: ['ignore', output, output] });
  const elapsed = performance.now() - start;
  closeSync(output);
  if (status === 0) return elapsed;
  throw new Error(
    `${command} ${args.join(' ')} exited with ${status}:\n${readFileSync(outputPath, 'utf8').slice(-2000)}`,
  );
}

/** The median time of each command. They take turns, so that a busy moment falls on all of them alike. */
export function medians(rounds, ...commands) {
  const times = Array.from({ length: rounds }, () => commands.map(timeOnce));
  return commands.map((_, index) => times.map((round) => round[index]).sort((a, b) => a - b)[rounds >> 1]);
}

/** Node 20 can't import TypeScript, so it is bundled first. */
export async function importSource(path) {
  const outfile = join(mkdtempSync(join(scratch, 'bundle-')), 'bundle.mjs');
  const banner = {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  };
  await build({
    entryPoints: [join(repository, path)],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner,
    define: { 'import.meta.dirname': JSON.stringify(dirname(join(repository, path))) },
  });
  return import(pathToFileURL(outfile).href);
}
