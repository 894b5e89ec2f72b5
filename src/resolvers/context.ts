import { configSourceFor, readConfig } from '../dialect/index.ts';
import { Report, type Library, type Resource } from '../manifests/index.ts';
import { configValue } from '../pod/index.ts';
import { errorMessage } from '../system/index.ts';
import { ResolverFault } from './fault.ts';
import type { Clones } from './git/clones.ts';
import type { ResolverSettings } from './settings.ts';

/** What a resolver may consult besides its params. */
export interface Context {
  readonly settings: ResolverSettings;
  /** A key of its ConfigMap, if the user supplied one. An empty value counts as none. */
  readonly config: (key: string) => string | undefined;
  readonly library: Library;
  readonly asker: Resource;
  readonly clones: Clones;
}

/** It belongs to the installation, so any namespace will do. */
export function configOf(name: string, library: Library, asker: Resource, report: Report): Context['config'] {
  const found = library.find({ group: '', kind: 'ConfigMap', name }, { ...asker, namespace: undefined }, report);
  const entries = found && readConfig(found, report);
  return (key) => entries?.get(key)?.toString().trim() || undefined;
}

export interface SecretKey {
  readonly name: string;
  readonly key: string;
  /** Left out, the asker's. */
  readonly namespace?: string;
  /** The param that names it. */
  readonly param?: string;
}

export function readSecret({ name, key, namespace, param }: SecretKey, { library, asker }: Context): string {
  const source = configSourceFor({ ...asker, namespace: namespace ?? asker.namespace }, library, new Report());
  try {
    // `echo TOKEN | base64` leaves a newline, which no header can hold.
    return String(configValue(source, { kind: 'Secret', name }, key)).replace(/\r?\n$/, '');
  } catch (error) {
    const hint = `--secret ${name}=ENV-FILE makes one from a line such as ${key}=VALUE`;
    throw new ResolverFault(errorMessage(error), { code: 'missing-config', param, hint });
  }
}
