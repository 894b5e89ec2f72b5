// History keeps no Secrets, only their names and where to read them again.
import { resolve } from 'node:path';
import { isSecret } from '../../dialect/index.ts';
import {
  readInputs,
  readResources,
  readSource,
  Report,
  Source,
  spanNamed,
  type Resource,
} from '../../manifests/index.ts';
import { isPlainFile } from '../input/paths.ts';
import { withEnvFileSecrets } from '../input/secrets.ts';

/** Where Secrets come from besides the run's own files. */
export interface SecretSources {
  readonly files: readonly string[];
  readonly envFiles: ReadonlyMap<string, string>;
}

export const NO_SECRETS: SecretSources = { files: [], envFiles: new Map() };

/** Stored as JSON. Each path is absolute, and follows the name that the file or the Secret had. */
export interface SecretPlaces {
  readonly names: readonly string[];
  readonly files: readonly (readonly [name: string, path: string])[];
  readonly envFiles: readonly (readonly [secret: string, path: string])[];
}

const nameOf = ({ name }: Resource) => name?.value;

export function placesOf(secrets: readonly Resource[], envFiles: SecretSources['envFiles']): SecretPlaces {
  return {
    names: secrets.flatMap((secret) => nameOf(secret) ?? []),
    files: [...new Set(secrets.map(({ node }) => node.source))].map(({ name }) => [name, resolve(name)]),
    envFiles: [...envFiles].map(([name, path]) => [name, resolve(path)]),
  };
}

export function lostSecret(name: string): { message: string; hint: string } {
  return {
    message: `Secret "${name}" is no longer where the run found it, and history keeps no Secrets`,
    hint: `pass it with --secrets-from FILE or --secret ${name}=ENV-FILE`,
  };
}

export async function readSecretsAgain(
  before: SecretPlaces,
  supplied: SecretSources,
  report: Report,
): Promise<Resource[]> {
  const given = (await readInputs(supplied.files, report)).flatMap((input) => readResources(input, report));
  const found = given.filter(isSecret);
  const givenNames = new Set(found.map(nameOf));
  for (const [name, path] of before.files) {
    const file = isPlainFile(path) ? await readSource(path, report) : undefined;
    const resources = file
      ? readResources({ source: new Source(name, file.text), discovered: true }, new Report())
      : [];
    found.push(...resources.filter((resource) => isSecret(resource) && !givenNames.has(resource.name?.value)));
  }
  const remembered = before.envFiles.filter(([name, path]) => isPlainFile(path) && !givenNames.has(name));
  const secrets = await withEnvFileSecrets(found, new Map([...remembered, ...supplied.envFiles]), report);
  for (const name of before.names) {
    if (secrets.some((secret) => secret.name?.value === name)) continue;
    const { message, hint } = lostSecret(name);
    report.error('missing-config', spanNamed('resume'), message, hint);
  }
  return secrets;
}

/** Those in the files just read take the place of those in the run's old files, but not of any that a flag gives. */
export async function secretsAfterEdit(
  before: SecretPlaces,
  found: readonly Resource[],
  supplied: SecretSources,
  report: Report,
) {
  const foundNames = new Set(found.map(nameOf));
  const files = before.files.map(([, path]) => [path, path] as const);
  const names = before.names.filter((name) => !foundNames.has(name));
  const again = (await readSecretsAgain({ ...before, names, files }, supplied, report)).filter(
    (secret) => !foundNames.has(nameOf(secret)) || !files.some(([path]) => path === secret.node.source.name),
  );
  return [...again, ...found.filter((secret) => !again.some((other) => nameOf(other) === nameOf(secret)))];
}

/** So that a resume finds the Secrets that an edit has added. */
export function placesAfterEdit(secrets: SecretPlaces, found: readonly Resource[]): SecretPlaces {
  const added = found.filter(({ name }) => !secrets.names.includes(name?.value ?? ''));
  const paths = new Set(found.map(({ node }) => resolve(node.source.name)));
  for (const [, path] of secrets.files) paths.delete(path);
  return {
    ...secrets,
    names: [...secrets.names, ...added.flatMap(({ name }) => name?.value ?? [])],
    files: [...secrets.files, ...[...paths].map((path) => [path, path] as const)],
  };
}
