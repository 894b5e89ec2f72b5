import { hostname } from 'node:os';
import { configEntries, configValue } from './config.ts';
import type { ConfigSource } from '../contract.ts';
import { PlanError } from '../errors.ts';
import type { ContainerPlan, EnvVar } from '../plan.ts';
import { resolveValue, type PodView } from './values.ts';

/** Linux's limit on one argument or `NAME=value`, with the NUL that ends it. */
const MAX_STRING_BYTES = 128 * 1024;

/** Refuses text that no process could be given. `what` names it, since the text itself may be secret. */
export function checkProcessString(what: string, text: string): void {
  if (text.includes('\0')) {
    throw new PlanError('config', `${what} holds a NUL byte, which no process can be given; pass it in a file`);
  }
  const bytes = Buffer.byteLength(text);
  if (bytes >= MAX_STRING_BYTES) {
    throw new PlanError(
      'config',
      `${what} is too long: ${bytes} bytes, where Linux allows less than 128 KiB; pass it in a script or a file`,
    );
  }
}

/** The variables that the plan gives a container. Each may refer to those before it, and never to the image's. */
export function resolveEnvironment(
  container: ContainerPlan,
  view: PodView,
  config: ConfigSource,
  podIP: string,
): Map<string, string> {
  const variables = new Map<string, string>();
  const define = (name: string, value: string | undefined): void => {
    if (value === undefined) return;
    const what = `environment variable "${name}" of "${container.name}"`;
    if (name === '' || name.includes('=')) throw new PlanError('config', `${what} needs a name, without "=" in it`);
    checkProcessString(what, `${name}=${value}`);
    variables.set(name, value);
  };
  const valueOf = (variable: EnvVar): string | undefined => {
    if ('value' in variable) return resolveValue(variable.value, view, variables);
    if ('from' in variable) return configValue(config, variable.from, variable.key)?.toString();
    if (variable.field === 'nodeName') return hostname();
    return variable.field === 'podIP' ? podIP : '127.0.0.1';
  };

  for (const { from, prefix = '' } of container.envFrom ?? []) {
    for (const [key, value] of configEntries(config, from)) define(prefix + key, value.toString());
  }
  for (const variable of container.env) define(variable.name, valueOf(variable));
  return variables;
}

/** Fails as `resolveEnvironment` would for a missing Secret or ConfigMap, so that a pod can fail before its first step. */
export function checkEnvironmentSources(container: ContainerPlan, config: ConfigSource): void {
  for (const { from } of container.envFrom ?? []) configEntries(config, from);
  for (const variable of container.env) {
    if ('from' in variable) configValue(config, variable.from, variable.key);
  }
}
