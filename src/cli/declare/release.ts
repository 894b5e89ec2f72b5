import type { Command } from 'commander';
import { DEFAULT_SYSTEM_NAMESPACE } from '../../release/names.ts';
import { withControllerSettings } from './controller.ts';
import { collect } from './options.ts';
import { lazily } from './parts.ts';

export function addReleaseCommand(program: Command): void {
  const command = program
    .command('release')
    .summary('write the manifests that install the controller')
    .description('Writes release.yaml, and release.notags.yaml in which no image has a tag.')
    .requiredOption('--image <reference>', "windlass's own image; without a digest, its registry is asked for one")
    .option('--out <folder>', 'where to write them', '.')
    .option('--system-namespace <name>', 'where the controller runs', DEFAULT_SYSTEM_NAMESPACE)
    .option('-n, --namespace <name>', 'serve this namespace; repeatable (default: all)', collect)
    .option('--no-crds', "leave Tekton's and Argo's CustomResourceDefinitions as they are")
    .option('--serve', "also serve Argo's REST API and the page, at the Service windlass-server")
    .option('--hostname <name>', "a name that clients may call it by, besides the Service's; repeatable", collect)
    .option('--tls-secret <name>', "serve it over HTTPS with this TLS Secret of the controller's namespace")
    .optionsGroup("The controller's, written into its Deployment:");
  withControllerSettings(command).action(lazily(async () => (await import('../commands/release.ts')).release));
}
