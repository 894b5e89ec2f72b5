import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

export const repository = fileURLToPath(new URL('..', import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'windlass-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Extra certificates triple Node's start-up, which would flatter every ratio.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
export const env = { ...inherited, WINDLASS_HOME: join(scratch, 'home'), WINDLASS_CACHE: join(scratch, 'cache') };

export const BARE_NODE = [process.execPath, '-e', '0'];

export function windlass(...args) {
  return [process.execPath, join(repository, 'bin/windlass.js'), ...args];
}

/** Wall time in milliseconds. A command that fails is no measurement, so it throws. */
export function timeOnce([command, ...args], { stdout } = {}) {
  const outputPath = join(scratch, 'output');
  const files = [outputPath, ...(stdout ? [stdout] : [])].map((path) => openSync(path, 'w'));
  const start = performance.now();
  const { status } = spawnSync(command, args, { env, cwd: scratch, stdio: ['ignore', files.at(-1), files[0]] });
  const elapsed = performance.now() - start;
  files.forEach((file) => closeSync(file));
  if (status === 0) return elapsed;
  throw new Error(
    `${command} ${args.join(' ')} exited with ${status}:\n${readFileSync(outputPath, 'utf8').slice(-2000)}`,
  );
}

/** As `timeOnce` for a Node command, and tells the most that it ever held, in MB. Its children are not counted. */
export function withPeakMemory([node, ...args], onPeak, options) {
  const [reporter, report] = [join(scratch, 'peak.cjs'), join(scratch, 'peak')];
  const write = `require('fs').writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(reporter, `process.on('exit', () => ${write});`);
  const elapsed = timeOnce([node, '--require', reporter, ...args], options);
  onPeak((Number(readFileSync(report, 'utf8')) * 1024) / 1e6);
  return elapsed;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median time of each command. They take turns, so that a busy moment falls on all of them alike. */
export function medians(rounds, ...commands) {
  const times = Array.from({ length: rounds }, () => commands.map((command) => timeOnce(command)));
  return commands.map((_, index) => median(times.map((round) => round[index])));
}

/** As `medians`, for functions that each give a time. */
export async function inTurns(rounds, ...works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, work] of works.entries()) times[index].push(await work());
  return times.map(median);
}

/** A time beside its floor, in milliseconds. `reach` is the ratio that it should not pass. */
export function row(work, value, floorName, floor, reach) {
  return { work, value, unit: 'ms', floor: { name: floorName, value: floor }, reach };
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
