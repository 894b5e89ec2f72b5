/** An image's name, taken apart by the grammar that registries and container engines share. */
export interface ImageReference {
  /** Registry and repository as written. */
  readonly name: string;
  /** `docker.io` unless one is named. */
  readonly registry: string;
  /** With the `library/` that Docker Hub implies. */
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

const MAX_NAME_LENGTH = 255;
const LABEL = '[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?';
const REGISTRY = new RegExp(`^(?:${LABEL}(?:\\.${LABEL})*|\\[[a-fA-F0-9:]+\\])(?::[0-9]+)?$`);
const COMPONENT = /^[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^(?:sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128})$/;

/** Gives the parts of a reference, or what is wrong with it. */
export function parseImageReference(text: string): ImageReference | { readonly problem: string } {
  const [tagged, digest] = cut(text, text.indexOf('@'));
  const colon = tagged.lastIndexOf(':');
  const [name, tag] = cut(tagged, colon > tagged.lastIndexOf('/') ? colon : -1);
  const [first, rest] = cut(name, name.indexOf('/'));
  const [host, path] = rest !== undefined && namesRegistry(first) ? [first, rest] : ['docker.io', name];

  const problem = nameProblem(name, host, path) ?? versionProblem(tag, digest);
  if (problem !== undefined) return { problem };
  const registry = host === 'index.docker.io' ? 'docker.io' : host;
  const repository = registry === 'docker.io' && !path.includes('/') ? `library/${path}` : path;
  return { name, registry, repository, tag, digest };
}

/** Turns `name:tag@digest` into `name@digest`: the digest decides, and some runtimes refuse to be given both. */
export function withoutRedundantTag(text: string): string {
  if (!text.includes('@')) return text;
  const reference = parseImageReference(text);
  return 'problem' in reference ? text : `${reference.name}@${reference.digest}`;
}

/** The reference with its registry and repository spelt out. */
export function qualifiedReference({ registry, repository, tag, digest }: ImageReference): string {
  return `${registry}/${repository}${tag === undefined ? '' : `:${tag}`}${digest === undefined ? '' : `@${digest}`}`;
}

function cut(text: string, at: number): [string, string | undefined] {
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

function namesRegistry(component: string): boolean {
  return component === 'localhost' || /[.:A-Z]/.test(component);
}

function nameProblem(name: string, host: string, path: string): string | undefined {
  if (name === '') return 'it has no name';
  if (name.length > MAX_NAME_LENGTH) return `its name is longer than ${MAX_NAME_LENGTH} characters`;
  if (/^[0-9a-f]{64}$/.test(name)) return 'it is an image id, not a name';
  if (!REGISTRY.test(host) && !COMPONENT.test(host)) return `"${host}" is not a registry's host and port`;
  const bad = path.split('/').find((component) => !COMPONENT.test(component));
  if (bad === undefined) return undefined;
  return COMPONENT.test(bad.toLowerCase())
    ? 'its repository must be in lower case'
    : `"${bad}" must be letters and digits, joined by ".", "_" or "-"`;
}

function versionProblem(tag: string | undefined, digest: string | undefined): string | undefined {
  if (tag !== undefined && !TAG.test(tag)) {
    return 'its tag must be 1 to 128 letters, digits, "_", "." or "-", and not start with "." or "-"';
  }
  if (digest !== undefined && !DIGEST.test(digest)) {
    return 'its digest must be "sha256:" and 64 lower-case hexadecimal digits (or sha384 or sha512)';
  }
  return undefined;
}
