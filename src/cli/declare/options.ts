// The options that several commands declare.
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Pairs } from '../options.ts';

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** A repeatable `NAME=VALUE`. */
export function pairOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((written, earlier: Pairs | undefined) => {
    const equals = written.indexOf('=');
    if (equals < 1) throw new InvalidArgumentError(`Write ${/<(.*)>/.exec(flags)?.[1]?.toUpperCase()}.`);
    return new Map(earlier).set(written.slice(0, equals), written.slice(equals + 1));
  });
}

export function positiveInteger(written: string): number {
  if (!/^[1-9]\d{0,8}$/.test(written)) throw new InvalidArgumentError('Give a whole number above zero.');
  return Number(written);
}

export function port(written: string): number {
  if (!/^\d{1,5}$/.test(written) || Number(written) > 65_535)
    throw new InvalidArgumentError('Give a port, up to 65535.');
  return Number(written);
}

export function gitImageOption(): Option {
  return new Option('--git-image <reference>', 'the image that clones git PipelineResources').default('alpine/git');
}

export function outputOption(description: string): Option {
  return new Option('-o, --output <format>', description).choices(['json', 'yaml']);
}

export function keepUnresolvedOption(): Option {
  return new Option('--keep-unresolved', "leave a reference that can't be resolved as text, with a warning");
}

export function secretOption(): Option {
  return pairOption('--secret <name=env-file>', 'supply a Secret from a file of KEY=value lines');
}

/** For commands that read a run's Secrets again, since history keeps none. */
export function withSecretOptions(command: Command): Command {
  return command
    .addOption(secretOption())
    .option('--secrets-from <file>', 'a file with Secrets that are no longer where the run found them', collect);
}

export function withRemoteOptions(command: Command): Command {
  const standIn = (written: string, earlier?: readonly string[]) => {
    if (!/^.+=[^=]+$/s.test(written)) throw new InvalidArgumentError('Write PATTERN=PATH.');
    return collect(written, earlier);
  };
  return command
    .optionsGroup('Remote Tasks:')
    .option('--stand-in <pattern=path>', 'use this file, or git checkout, for the references that match', standIn)
    .addOption(new Option('--artifact-hub <url>', 'where the hub resolver finds Artifact Hub').env('ARTIFACT_HUB_API'))
    .addOption(new Option('--tekton-hub <url>', 'where the hub resolver finds Tekton Hub').env('TEKTON_HUB_API'));
}

export function withPullOptions(command: Command): Command {
  command
    .option('--offline', 'use only what is cached')
    .option('--no-offline', 'use the network, though the run or windlass.yaml said not to');
  return withRegistryOptions(command);
}

export function withRegistryOptions(command: Command): Command {
  return command
    .option('--registry-mirror <[registry=]url>', "try this server before the registry (default: docker.io's)", collect)
    .option('--plain-http <host>', 'speak to this registry without TLS', collect);
}

export function shellOnFailureOption(): Option {
  return new Option('--shell-on-failure', 'open a shell in a step that fails, before the run goes on');
}

export function withRuntimeOptions(command: Command): Command {
  return command
    .option(
      '--runtime <names>',
      'the first of these that works here: docker, sandbox, host; or kubernetes; or mock, for a dry run (default: docker,sandbox)',
    )
    .option('--image <pattern=target>', 'run matching images on another: a reference, oci:FOLDER:TAG or host', collect)
    .option('--host-tools', "use this machine's tools in place of every image (--image '*=host')")
    .option('--no-host-tools', 'use the images, though windlass.yaml says not to')
    .option('-j, --jobs <count>', 'the most pods to run at once (default: 16, or twice the cores)', positiveInteger);
}

/** Which cluster, and where in it. */
export function withKubeconfigOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'the kubeconfig to read (default: as kubectl)')
    .option('--context <name>', "the kubeconfig's context to use (default: its current one)")
    .option('--namespace <name>', "where pods go (default: the resource's namespace, or else the context's)");
}

export function withClusterOptions(command: Command): Command {
  return withKubeconfigOptions(command.optionsGroup('With --runtime kubernetes:')).option(
    '--agent-image <image>',
    "windlass's own image, for the containers that it adds to a pod (default: stock node and busybox)",
  );
}

/** Where steps run, and where their images come from. */
export function withSiteOptions(command: Command): Command {
  withRuntimeOptions(command.optionsGroup('Where steps run:')).optionsGroup('Pulling images:');
  return withPullOptions(command);
}

export function withMachineOptions(command: Command): Command {
  return withSiteOptions(command)
    .optionsGroup('Output:')
    .addOption(outputOption("print each finished resource; steps' output goes to standard error"));
}
