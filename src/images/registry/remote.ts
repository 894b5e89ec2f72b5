// The network side of a repository. It is loaded only when the cache can't answer.
import type { ImageReference, PullRequest } from '../../pod/index.ts';
import { asFilled } from '../../text/index.ts';
import { DIGEST, digestOf } from '../digest.ts';
import type { Descriptor } from '../manifest.ts';
import type { ContentStore } from './content-store.ts';
import { checkDigest, download } from './download.ts';
import { Endpoint } from './endpoint.ts';
import { RegistryError } from './errors.ts';
import { parseMirror, type PullSettings } from './settings.ts';
import { readAll, refusal, retrying } from './transport.ts';

/** What the distribution specification asks every client to take. */
const MAX_MANIFEST_BYTES = 4 * 1024 * 1024;

const ACCEPT = {
  accept: [
    'application/vnd.oci.image.index.v1+json',
    'application/vnd.oci.image.manifest.v1+json',
    'application/vnd.docker.distribution.manifest.list.v2+json',
    'application/vnd.docker.distribution.manifest.v2+json',
  ].join(', '),
};

/** A repository's mirrors, in order, and then its own registry. */
export class Remote {
  readonly #repository: string;
  #endpoints: readonly Endpoint[];

  constructor({ registry, repository }: ImageReference, settings: PullSettings, pull: PullRequest) {
    const { registryMirrors = [], plainHttp = [] } = settings;
    // The pod's logins are for the registry, so no mirror sees them.
    const mirrors = registryMirrors
      .flatMap((written) => parseMirror(written) ?? [])
      .filter((mirror) => mirror.registry === registry || mirror.registry === '*')
      .map(
        ({ host, scheme, prefix }) =>
          new Endpoint({ registry: host, repository: prefix + repository, scheme, plainHttp, mirrors: registry }),
      );
    this.#repository = repository;
    const withoutUsersLogins = settings.withheld?.includes('registry-logins');
    this.#endpoints = [...mirrors, new Endpoint({ ...pull, registry, repository, plainHttp, withoutUsersLogins })];
  }

  /** The digest behind a tag, if the registry tells. Docker Hub doesn't count this against its limit on pulls. */
  peek(tag: string, signal: AbortSignal): Promise<string | undefined> {
    return this.#fromAny(async (endpoint) => {
      const answer = await endpoint.request('HEAD', `manifests/${tag}`, ACCEPT, signal);
      answer.discard();
      if (answer.status !== 200 && endpoint.isMirror) throw await refusal(answer, `image ${this.#repository}:${tag}`);
      return answer.status === 200 ? asFilled(answer.headers['docker-content-digest']) : undefined;
    });
  }

  /** By tag or by digest. */
  manifest(version: string, signal: AbortSignal): Promise<{ bytes: Buffer; digest: string }> {
    const isDigest = DIGEST.test(version);
    const tryOnce = async (endpoint: Endpoint) => {
      const answer = await endpoint.request('GET', `manifests/${version}`, ACCEPT, signal);
      if (answer.status !== 200)
        throw await refusal(answer, `image ${this.#repository}${isDigest ? '@' : ':'}${version}`);
      const bytes = await readAll(answer, 'the manifest', MAX_MANIFEST_BYTES);
      // A signed schema 1 manifest has the digest of only a part of itself, and is refused for its format later.
      const isSigned = answer.headers['content-type']?.includes('prettyjws');
      const claimed = isDigest ? version : isSigned ? '' : String(answer.headers['docker-content-digest']);
      if (DIGEST.test(claimed)) checkDigest(endpoint, claimed, digestOf(bytes, claimed));
      // Most often it is the login page of a network or a proxy, so the registry itself was never reached.
      if (!/^\s*\{/.test(bytes.toString('latin1')))
        throw new RegistryError(
          'unreachable',
          `its manifest is not JSON; ${endpoint.host} may be a web page and no registry`,
        );
      return { bytes, digest: DIGEST.test(claimed) ? claimed : digestOf(bytes) };
    };
    return this.#fromAny((endpoint) => retrying(() => tryOnce(endpoint), signal));
  }

  read({ digest, size }: Descriptor, signal: AbortSignal): Promise<Buffer> {
    const tryOnce = async (endpoint: Endpoint) => {
      const answer = await endpoint.request('GET', `blobs/${digest}`, {}, signal);
      if (answer.status !== 200) throw await refusal(answer, `blob ${digest}`);
      const bytes = await readAll(answer, `blob ${digest}`, size);
      checkDigest(endpoint, digest, digestOf(bytes, digest));
      return bytes;
    };
    return this.#fromAny((endpoint) => retrying(() => tryOnce(endpoint), signal));
  }

  download(
    blob: Descriptor,
    store: ContentStore,
    onBytes: (soFar: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    return this.#fromAny((endpoint) => download(endpoint, { blob, onBytes }, store, signal));
  }

  async #fromAny<T>(work: (endpoint: Endpoint) => Promise<T>): Promise<T> {
    const failures: RegistryError[] = [];
    for (const endpoint of this.#endpoints) {
      try {
        const result = await work(endpoint);
        this.#endpoints = [endpoint, ...this.#endpoints.filter((other) => other !== endpoint)];
        return result;
      } catch (error) {
        if (!(error instanceof RegistryError)) throw error;
        failures.push(endpoint.isMirror ? new RegistryError(error.kind, `at the mirror, ${error.message}`) : error);
      }
    }
    throw new RegistryError(failures.at(-1)?.kind ?? 'final', failures.map(({ message }) => message).join('; then '));
  }
}
