import { Option, type Command } from 'commander';
import { collect, gitImageOption, port, positiveInteger, withRegistryOptions } from './options.ts';
import { lazily } from './parts.ts';

function address(written: string): { host: string; port: number } {
  const colon = written.lastIndexOf(':');
  const host = written.slice(0, Math.max(0, colon)).replace(/^\[(.*)\]$/, '$1');
  return { host: host || '127.0.0.1', port: port(written.slice(colon + 1)) };
}

export function addControllerCommand(program: Command): void {
  const command = program
    .command('controller')
    .summary("run a cluster's Tekton and Argo resources")
    .description(
      'Runs the Workflows, CronWorkflows, PipelineRuns and TaskRuns of a cluster. "windlass release" writes the manifest that starts it.',
    )
    .requiredOption('--image <reference>', "windlass's own image, for what it adds to pods")
    .option('--kubeconfig <file>', 'outside a pod, the cluster to serve')
    .option('--context <name>', "the kubeconfig's context (default: its current one)")
    .option('-n, --namespace <name>', 'serve this namespace; repeatable (default: all)', collect)
    .option('--system-namespace <name>', "holds the Lease and the resolvers' ConfigMaps (default: the pod's own)")
    .option('--port <port>', 'for /healthz, /readyz and /metrics', port, 8080)
    .option('--host <address>', 'the address for that port (default: all)')
    .option('--webhook-port <port>', 'serve the admission and conversion webhooks here', port)
    .option('--serve <[host:]port>', "serve Argo's REST API and the page here (default host: 127.0.0.1)", address)
    .option('--hostname <name>', 'a name that clients may call that server by', collect)
    .option('--tls-cert <file>', 'serve it over HTTPS with this certificate, in PEM')
    .option('--tls-key <file>', "that certificate's key");
  withControllerSettings(command).action(lazily(async () => (await import('../commands/controller.ts')).controller));
}

/** The options that `release` takes too, and writes into the Deployment. */
export function withControllerSettings(command: Command): Command {
  command
    .option('--instance-id <id>', 'serve only the runs that are marked with this id')
    .option('-j, --jobs <count>', 'the most pods that one run may have at once', positiveInteger, 500)
    .addOption(gitImageOption());
  return withRegistryOptions(command)
    .option('--deny-network <cidr>', 'keep http templates and resolvers from these addresses too', collect)
    .option('--allow-network <cidr>', 'let them reach these, whatever else denies it', collect)
    .option('--lease-seconds <seconds>', 'how long a leader that has gone silent is waited for', positiveInteger, 15)
    .addOption(
      new Option('--log-level <level>', 'the least that is logged')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    );
}
