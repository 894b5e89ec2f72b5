import { InvalidArgumentError, type Command } from 'commander';
import { POWERS } from '../../engine/confinement.ts';
import {
  collect,
  gitImageOption,
  keepUnresolvedOption,
  port,
  secretOption,
  withRemoteOptions,
  withSiteOptions,
} from './options.ts';
import { lazily } from './parts.ts';

const AFTER_HELP = `
Clients send "Authorization: Bearer TOKEN". The token is WINDLASS_TOKEN; without that, the server makes one and
prints a link that holds it. With --allow, workflows may:
${Object.entries(POWERS)
  .map(([name, meaning]) => `  ${name.padEnd(17)}${meaning}`)
  .join('\n')}

Example:
  windlass serve secrets.yaml templates/`;

export function addServerCommands(program: Command): void {
  const serve = program
    .command('serve')
    .summary("serve Argo's REST API and a page of runs, and fire schedules")
    .description(
      "Runs what is submitted through Argo Server's REST API or the page, and fires CronWorkflows. " +
        'The page shows every run of this home folder.',
    )
    .argument('[files...]', 'Secrets and ConfigMaps for runs to use, and definitions to store')
    .optionsGroup('Serving:')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on; 0 for any that is free', port, 2746)
    .option('--hostname <name>', 'a name that clients may call the server by', collect)
    .option('--tls-cert <file>', 'serve HTTPS with this certificate, in PEM')
    .option('--tls-key <file>', "that certificate's key")
    .optionsGroup('What runs may use:')
    .option('--allow <powers>', `let workflows use ${Object.keys(POWERS).join(', ')}`, powers)
    .addOption(secretOption())
    .addOption(gitImageOption())
    .addOption(keepUnresolvedOption());
  withSiteOptions(withRemoteOptions(serve))
    .addHelpText('after', AFTER_HELP)
    .action(lazily(async () => (await import('../commands/serve.ts')).serve));
}

function powers(written: string, earlier: readonly string[] = []): string[] {
  const names = written.split(',').map((name) => name.trim());
  if (names.every((name) => Object.hasOwn(POWERS, name))) return [...earlier, ...names];
  throw new InvalidArgumentError(`Choose from ${Object.keys(POWERS).join(', ')}.`);
}
