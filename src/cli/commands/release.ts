import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { createFence } from '../../controller/fence.ts';
import { UsageError } from '../../engine/errors.ts';
import { isNamespaceName } from '../../manifests/index.ts';
import { parseImageReference } from '../../pod/index.ts';
import { releaseFiles } from '../../release/manifest.ts';
import { cacheFolder } from '../../store/folders.ts';
import { errorMessage } from '../../system/index.ts';
import { withControllerSettings } from '../declare/controller.ts';
import { EXIT } from '../exit-status.ts';
import { print, tell } from '../terminal/write.ts';

interface ReleaseOptions {
  readonly image: string;
  readonly out: string;
  readonly systemNamespace: string;
  readonly namespace?: readonly string[];
  readonly crds: boolean;
  readonly serve?: boolean;
  readonly hostname?: readonly string[];
  readonly tlsSecret?: string;
  readonly plainHttp?: readonly string[];
  readonly gitImage: string;
  readonly allowNetwork?: readonly string[];
  readonly denyNetwork?: readonly string[];
}

export async function release(options: ReleaseOptions, command: Command): Promise<number> {
  const { systemNamespace, crds, out } = options;
  const namespaces = [...new Set(options.namespace)];
  const invalid = [systemNamespace, ...namespaces].find((name) => !isNamespaceName(name));
  if (invalid !== undefined) {
    throw new UsageError(`"${invalid}" can't name a namespace; use up to 63 lower-case letters, digits and "-"`);
  }
  const { hostname: hostnames, tlsSecret } = options;
  if (!options.serve && (hostnames || tlsSecret !== undefined))
    throw new UsageError('--hostname and --tls-secret are for the API and the page, which --serve turns on');
  const serving = options.serve ? { hostnames, tlsSecret } : undefined;
  checkSettings(options);
  const settings = settingsGivenTo(command);
  const parsed = parseImageReference(options.image);
  if ('problem' in parsed) throw new UsageError(`--image "${options.image}" is no image reference: ${parsed.problem}`);
  const image = { ...parsed, digest: parsed.digest ?? (await digestOf(options, parsed.name)) };
  mkdirSync(out, { recursive: true });
  for (const [name, text] of releaseFiles({ image, systemNamespace, namespaces, crds, serving, settings })) {
    writeFileSync(join(out, name), text);
    print(join(out, name));
  }
  return EXIT.succeeded;
}

/** Those that were typed, so that a newer controller's defaults apply to the rest. */
function settingsGivenTo(command: Command): string[] {
  return withControllerSettings(new Command())
    .options.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli')
    .flatMap((option) =>
      [command.getOptionValue(option.attributeName())].flat().map((value) => `${option.long}=${value}`),
    );
}

/** Here a mistake is a message; in the cluster it would be a pod that keeps restarting. */
function checkSettings({ gitImage, allowNetwork, denyNetwork }: ReleaseOptions): void {
  const git = parseImageReference(gitImage);
  if ('problem' in git) throw new UsageError(`--git-image "${gitImage}" is no image reference: ${git.problem}`);
  if (git.tag !== undefined)
    throw new UsageError(`release.notags.yaml can hold no tag, so give --git-image as ${git.name}@sha256:…`);
  createFence(allowNetwork, denyNetwork);
}

async function digestOf({ image, plainHttp }: ReleaseOptions, name: string): Promise<string> {
  const { Repository } = await import('../../images/index.ts');
  const warn = (message: string) => tell(`windlass: ${message}`);
  try {
    const repository = new Repository(image, {
      cacheFolder: cacheFolder(),
      settings: { plainHttp },
      policy: 'Always',
      warn,
    });
    return (await repository.resolve(AbortSignal.timeout(60_000))).digest;
  } catch (error) {
    const way = `push it first, or give it as ${name}@sha256:…`;
    throw new UsageError(`release.notags.yaml needs the digest of ${image}, and ${errorMessage(error)}; ${way}`);
  }
}
