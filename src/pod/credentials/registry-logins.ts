// Logins to registries, in the format that Docker's config.json and Kubernetes' pull secrets share.
import { asFields, asFilled, tryParseJson } from '../../text/index.ts';
import type { ConfigSource } from '../contract.ts';
import { PlanError } from '../errors.ts';
import { isLocalImage } from '../image/image-map.ts';
import { parseImageReference, type ImageReference } from '../image/image-reference.ts';

export interface RegistryLogin {
  /** Where it came from, for messages. The other fields never appear in one. */
  readonly source: string;
  readonly username: string;
  readonly password: string;
  /** An OAuth 2 refresh token, in place of the password. */
  readonly identityToken?: string;
  /** A bearer token to be sent as it is. */
  readonly registryToken?: string;
}

type Target = Pick<ImageReference, 'registry' | 'repository'>;

const DOCKER_HUB = /^(index|registry-1)\.docker\.io$/;

/** The logins that these Secrets hold for an image. A reference that names no registry, such as `host`, has none. */
export function pullSecretLogins(
  reference: string,
  secrets: readonly string[],
  config: ConfigSource,
): { logins: RegistryLogin[]; missingSecrets: string[] } {
  const image = secrets.length === 0 || isLocalImage(reference) ? undefined : parseImageReference(reference);
  if (!image || 'problem' in image) return { logins: [], missingSecrets: [] };
  const missingSecrets: string[] = [];
  const auths = [...new Set(secrets)].flatMap((name) => {
    const entries = config({ kind: 'Secret', name, optional: true });
    if (!entries) missingSecrets.push(name);
    return entries ? authsOfSecret(name, entries) : [];
  });
  return { logins: loginsFor(image, auths), missingSecrets };
}

function authsOfSecret(name: string, entries: ReadonlyMap<string, Buffer>): [string, RegistryLogin][] {
  const key = ['.dockerconfigjson', '.dockercfg'].find((each) => entries.has(each));
  if (key === undefined) return [];
  const file = tryParseJson(String(entries.get(key)));
  if (file === undefined) throw new PlanError('config', `key "${key}" of the pull secret "${name}" is not JSON`);
  return readAuths(key === '.dockercfg' ? file : asFields(file).auths, `Secret "${name}"`);
}

/** Reads an `auths` object into logins by address. Entries that hold no login are left out. */
export function readAuths(auths: unknown, source: string): [address: string, login: RegistryLogin][] {
  return Object.entries(asFields(auths)).flatMap(([address, entry]): [string, RegistryLogin][] => {
    const text = (name: string) => asFilled(asFields(entry)[name]);
    const pair = /^([^:]*):(.*)$/s.exec(Buffer.from(text('auth') ?? '', 'base64').toString());
    const login = {
      source,
      username: pair?.[1] ?? text('username') ?? '',
      password: pair?.[2] ?? text('password') ?? '',
      identityToken: text('identitytoken'),
      registryToken: text('registrytoken'),
    };
    return login.username || login.password || login.identityToken || login.registryToken ? [[address, login]] : [];
  });
}

/**
 * Those whose address covers the image, most specific first. As in the kubelet, `*` matches within one label of the
 * host, ports must be equal, and a path narrows a login to the repositories under it.
 */
export function loginsFor(image: Target, auths: readonly (readonly [string, RegistryLogin])[]): RegistryLogin[] {
  return auths
    .flatMap(([address, login]) => {
      const [written = '', ...path] = address.replace(/^https?:\/\//, '').split('/');
      const host = DOCKER_HUB.test(written) ? 'docker.io' : written;
      const names = path.filter((name, index) => name !== '' && !(index === 0 && /^v[12]$/.test(name)));
      const covers = `${image.repository}/`.startsWith(names.map((name) => `${name}/`).join(''));
      const rank = 2 * names.length + Number(!host.includes('*'));
      return covers && hostMatches(host, image.registry) ? [{ login, rank }] : [];
    })
    .sort((a, b) => b.rank - a.rank)
    .map(({ login }) => login);
}

function hostMatches(pattern: string, host: string): boolean {
  const literals = pattern.split(/\*+/).map((part) => part.replace(/\W/g, '\\$&'));
  return literals.length <= 8 && new RegExp(`^${literals.join('[^.:]*')}$`, 'i').test(host);
}
