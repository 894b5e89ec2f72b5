import type { Command } from 'commander';
import { withKubeconfigOptions } from './options.ts';
import { lazily } from './parts.ts';

export function addMachineCommands(program: Command): void {
  const doctor = program
    .command('doctor')
    .description("say which runtimes work here, and how to mend those that don't")
    .option('--kubernetes', 'also ask a cluster whether runs could go there');
  withKubeconfigOptions(doctor).action(lazily(async () => (await import('../commands/doctor.ts')).doctor));

  program
    .command('prune')
    .summary('free old runs and unused images')
    .description('Deletes finished runs, and cached images and remote Tasks, that are older than an age.')
    .option('--older-than <age>', 'such as 12h or 7d; 0 for all', '30d')
    .option('--dry-run', 'only say what would go')
    .action(lazily(async () => (await import('../commands/prune.ts')).prune));
}
