import { headerList, isLoopback } from '../../http/index.ts';
import { type PullRequest, type RegistryLogin } from '../../pod/index.ts';
import { errorMessage } from '../../system/index.ts';
import { authorizationFor, parseChallenge, type Challenge } from './challenge.ts';
import { dockerLogins } from './docker-config.ts';
import { RegistryError } from './errors.ts';
import { ask, type Answer } from './transport.ts';

interface EndpointSetup extends Omit<PullRequest, 'policy'> {
  /** As logins name it. */
  readonly registry: string;
  readonly repository: string;
  readonly scheme?: string;
  readonly plainHttp: readonly string[];
  readonly withoutUsersLogins?: boolean;
  /** For a mirror: the registry that it stands in for. */
  readonly mirrors?: string;
}

type Headers = Readonly<Record<string, string>>;

/** One repository on one server, and the way in to it: each login is tried in turn, and at last none. */
export class Endpoint {
  readonly host: string;
  readonly isMirror: boolean;
  readonly #setup: EndpointSetup;
  #scheme: string | undefined;
  #challenge: Challenge | undefined;
  /** `hasWorked` tells a token that has expired from a login that is refused. */
  #grant: { readonly header?: string; hasWorked: boolean } = { hasWorked: false };
  #renewal: Promise<void> | undefined;
  #logins: RegistryLogin[] | undefined;
  #refused = 0;
  readonly #notes: string[];

  constructor(setup: EndpointSetup) {
    this.#setup = setup;
    this.host = setup.registry === 'docker.io' ? 'registry-1.docker.io' : setup.registry;
    this.isMirror = setup.mirrors !== undefined;
    const url = new URL(`https://${this.host}`);
    this.#scheme = setup.scheme ?? (this.#isListed(url) ? 'http' : isLoopback(url.hostname) ? undefined : 'https');
    this.#notes = (setup.missingSecrets ?? []).map((name) => `the pull secret "${name}" was not supplied`);
  }

  /** Asks for `path` under the repository. Any answer but a refused login is the caller's to judge. */
  async request(method: string, path: string, headers: Headers, signal: AbortSignal): Promise<Answer> {
    for (;;) {
      const grant = this.#grant;
      const answer = await this.#send(
        method,
        path,
        grant.header ? { ...headers, authorization: grant.header } : headers,
        signal,
      );
      // A server that a redirect led to has no say in where logins go.
      const isOwn = answer.origin === new URL(`${this.#scheme}://${this.host}`).origin;
      if (isOwn) this.#challenge = parseChallenge(answer.headers['www-authenticate'] ?? '') ?? this.#challenge;
      if (!isOwn || (answer.status !== 401 && answer.status !== 403) || !this.#challenge) {
        grant.hasWorked ||= answer.status < 400;
        return answer;
      }
      answer.discard();
      if (grant !== this.#grant) continue;
      await (this.#renewal ??= this.#renew(this.#challenge, signal).finally(() => (this.#renewal = undefined)));
    }
  }

  async #send(method: string, path: string, headers: Headers, signal: AbortSignal): Promise<Answer> {
    const { repository, mirrors } = this.#setup;
    const query = mirrors === undefined ? '' : `?ns=${encodeURIComponent(mirrors)}`;
    const over = async (scheme: string) => {
      const url = `${scheme}://${this.host}/v2/${repository}/${path}${query}`;
      const answer = await ask({ url, method, headers: headerList(headers) }, signal);
      this.#scheme = scheme;
      return answer;
    };
    if (this.#scheme !== undefined) return over(this.#scheme);
    // As with Docker, a registry on this machine may do without TLS.
    return over('https').catch((error: unknown) => {
      if (error instanceof RegistryError && error.kind !== 'final') return over('http');
      throw error;
    });
  }

  async #renew(challenge: Challenge, signal: AbortSignal): Promise<void> {
    const { header: refusedHeader, hasWorked } = this.#grant;
    if (refusedHeader !== undefined && !hasWorked) {
      this.#refused++;
      this.#grant = { hasWorked: false };
    }
    const logins = (this.#logins ??= await this.#findLogins(signal));
    const allowsPlainHttp = (url: URL) => this.#scheme === 'http' || isLoopback(url.hostname) || this.#isListed(url);
    const asker = { repository: this.#setup.repository, allowsPlainHttp };
    for (; this.#refused <= logins.length; this.#refused++) {
      const header = await authorizationFor(challenge, logins[this.#refused], asker, signal);
      if (header === undefined) continue;
      this.#grant = { header, hasWorked: false };
      return;
    }
    throw this.#refusal(logins);
  }

  /** A broken credential helper doesn't keep a public image from being pulled. */
  async #findLogins(signal: AbortSignal): Promise<RegistryLogin[]> {
    if (this.#setup.withoutUsersLogins) return [...(this.#setup.logins ?? [])];
    const users = await dockerLogins(this.#setup, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      this.#notes.push(errorMessage(error));
      return [];
    });
    return [...(this.#setup.logins ?? []), ...users];
  }

  #refusal(logins: readonly RegistryLogin[]): RegistryError {
    const { registry, repository } = this.#setup;
    const sources = [...new Set(logins.map(({ source }) => source))].join(' and ');
    const what = sources
      ? `${registry} refused the login from ${sources}, or has no repository ${repository}`
      : `${registry} wants a login for ${repository}, or has no such repository`;
    const wayOut = `log in with "docker login ${registry}", or give the pod an image pull secret`;
    return new RegistryError('final', [what, ...this.#notes, wayOut].join('; '));
  }

  #isListed({ host, hostname }: URL): boolean {
    return [host, hostname].some((name) => this.#setup.plainHttp.some((listed) => listed.toLowerCase() === name));
  }
}
