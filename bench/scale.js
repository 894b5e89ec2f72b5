// The engine's own cost at size, on the mock runtime with the journal on disk.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { env, inTurns, medians, row, scratch, timeOnce, windlass, withPeakMemory } from './harness.js';
import { workload } from './workloads.js';

const WIDE = 100_000;
const TARGETS = 10_000;
const dryRun = (name) => windlass('run', workload(name), '--runtime', 'mock');

function make() {
  const targets = Array.from({ length: TARGETS }, (_, index) => `t${index}`).join(' ');
  writeFileSync(join(scratch, 'Makefile'), `.PHONY: all ${targets}\nall: ${targets}\n${targets}:\n\t@sh -c true\n`);
  return ['make', '-j2'];
}

/** Kills a run when 99 in 100 of its tasks have ended, and times the rest. */
async function resumeAlmostDone([node, ...args]) {
  const engine = spawn(node, args, { env, cwd: scratch, stdio: ['ignore', 'ignore', 'pipe'] });
  let ended = 0;
  createInterface(engine.stderr).on('line', () => ++ended === 0.99 * WIDE && engine.kill('SIGKILL'));
  const [, signal] = await once(engine, 'exit');
  if (signal !== 'SIGKILL') throw new Error('the run ended before it could be killed');
  return timeOnce(windlass('resume', '@latest'));
}

export default async function* scale() {
  const wide = dryRun(`argo fan ${WIDE}`);
  const peaks = [];
  const [targets, narrow, whole, resumed] = await inTurns(
    3,
    () => timeOnce(make()),
    () => timeOnce(dryRun(`argo fan ${WIDE / 10}`)),
    () => withPeakMemory(wide, (megabytes) => peaks.push(megabytes)),
    () => resumeAlmostDone(wide),
  );
  yield row(`A task of \`argo fan ${WIDE}\``, whole / WIDE, 'a target of `make -j2`', targets / TARGETS, 0.25);
  yield { work: 'Its peak memory', value: Math.max(...peaks), unit: 'MB', reach: 500 };
  yield row('Resuming it, 99% done', resumed, 'running it', whole, 0.333);
  yield row(`\`argo fan ${WIDE}\``, whole, `\`fan ${WIDE / 10}\``, narrow, 12);

  for (const [dialect, shape, size] of [
    ['tekton', 'fan', 10_000],
    ['argo', 'chain', 10_000],
    ['tekton', 'chain', 10_000],
    ['argo', 'recursion', 990],
  ]) {
    const [small, large] = medians(
      3,
      dryRun(`${dialect} ${shape} ${size / 10}`),
      dryRun(`${dialect} ${shape} ${size}`),
    );
    yield row(`\`${dialect} ${shape} ${size}\``, large, `\`${shape} ${size / 10}\``, small, 12);
  }
}
