import { basicAuthorization, headerList, type Connect, type HttpRequest } from '../../http/index.ts';
import { exchange, succeeded } from './exchange.ts';
import { factsOf, retrying, statusFacts, TransferError } from './failures.ts';

interface TokenRequest extends Pick<HttpRequest, 'url' | 'tls'> {
  readonly form: URLSearchParams;
  readonly authorization?: string;
}

export interface Token {
  /** The whole value of the header. */
  readonly authorization: string;
  readonly expiresAt: number;
}

/** Asks an OAuth 2 token endpoint (RFC 6749, section 5). Its URL comes from a Secret, so messages leave it out. */
export function requestToken(connect: Connect, request: TokenRequest, signal: AbortSignal): Promise<Token> {
  const { url, tls, form, authorization } = request;
  const server = { name: 'the OAuth 2 token server', connect };
  const headers = headerList({ 'content-type': 'application/x-www-form-urlencoded', authorization });
  const post = { url, tls, method: 'POST', headers, body: form.toString(), followRedirects: false };
  const attempt = () =>
    exchange(
      server,
      post,
      async (answer) => {
        const fields = fieldsOf(await answer.text());
        const token = fields.get('access_token') ?? '';
        if (succeeded(answer) && /^[!-~]+$/.test(token)) {
          const lifeMs = Number(fields.get('expires_in')) * 1000 || Infinity;
          return { authorization: `Bearer ${token}`, expiresAt: Date.now() + lifeMs };
        }
        const reason = /^\w{1,60}$/.exec(fields.get('error') ?? '')?.[0] ?? 'and no token';
        throw new TransferError(`${server.name} answered ${answer.status} ${reason}`, statusFacts(answer.response));
      },
      signal,
    );
  return retrying(attempt, signal);
}

/** The client credentials grant. Servers differ in where they want the client's password, so both places are tried. */
export async function requestClientToken(
  connect: Connect,
  { id, secret, ...request }: TokenRequest & { readonly id: string; readonly secret: string },
  signal: AbortSignal,
): Promise<Token> {
  try {
    const authorization = basicAuthorization(formEncoded(id), formEncoded(secret));
    return await requestToken(connect, { ...request, authorization }, signal);
  } catch (error) {
    const { status, transient } = factsOf(error);
    if (status === undefined || transient) throw error;
    const form = new URLSearchParams([...request.form, ['client_id', id], ['client_secret', secret]]);
    return requestToken(connect, { ...request, form }, signal);
  }
}

function formEncoded(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}

/** The fields of a JSON object or, as some token servers answer, of a form. */
export function fieldsOf(text: string): ReadonlyMap<string, string> {
  try {
    return new Map(Object.entries(JSON.parse(text) as object).map(([name, value]) => [name, String(value ?? '')]));
  } catch {
    return new Map(new URLSearchParams(text));
  }
}
