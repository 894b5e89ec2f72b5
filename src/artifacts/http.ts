import { stat } from 'node:fs/promises';
import { createSecureContext } from 'node:tls';
import { basicAuthorization, type HttpRequest } from '../http/index.ts';
import { describeLocation, type HttpLocation } from '../pod/index.ts';
import { secretText, secretToken, type StoreSetup } from './setup.ts';
import { exchange, succeeded, type Answer } from './transfer/exchange.ts';
import { retrying, statusFacts, TransferError } from './transfer/failures.ts';
import { bodyOf } from './transfer/file-parts.ts';
import { requestClientToken } from './transfer/tokens.ts';

/** Gives false if the server has no such file. */
export async function download(
  from: HttpLocation,
  file: string,
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<boolean> {
  const server = { name: describeLocation(from), connect: setup.connect };
  const request = await requestFor(from, setup, signal);
  const read = async (answer: Answer): Promise<boolean> => {
    if (answer.status === 404) return false;
    checkStatus(answer, server.name);
    await answer.saveAs(file);
    return true;
  };
  return retrying(() => exchange(server, request, read, signal), signal);
}

export async function upload(file: string, to: HttpLocation, setup: StoreSetup, signal: AbortSignal): Promise<void> {
  const stats = await stat(file);
  if (stats.isDirectory()) throw new Error('a folder can be sent over HTTP only as a tar or zip archive');
  const server = { name: describeLocation(to), connect: setup.connect };
  const body = bodyOf({ path: file, start: 0, bytes: stats.size });
  const request = { ...(await requestFor(to, setup, signal)), method: 'PUT', body };
  const read = (answer: Answer): void => {
    // A 301, 302 or 303 turns the PUT into a GET, whose success says nothing of the upload.
    const { req: last } = answer.response as { req?: { method: string } };
    if (last?.method === 'GET')
      throw new TransferError(`${server.name} redirected the upload without taking it; give the URL that it leads to`);
    checkStatus(answer, server.name);
  };
  await retrying(() => exchange(server, request, read, signal), signal);
}

async function requestFor(location: HttpLocation, setup: StoreSetup, signal: AbortSignal): Promise<HttpRequest> {
  const { url, headers = [] } = location;
  const tls = clientIdentity(location, setup);
  const value = await authorizationFor(location, tls, setup, signal);
  if (value === undefined) return { url, tls, headers };
  const others = headers.filter(({ name }) => name.toLowerCase() !== 'authorization');
  return { url, tls, headers: [...others, { name: 'authorization', value }] };
}

function clientIdentity({ clientCertificate }: HttpLocation, setup: StoreSetup): HttpRequest['tls'] {
  if (!clientCertificate) return undefined;
  const pair = {
    cert: secretText(setup, clientCertificate.certificate),
    key: secretText(setup, clientCertificate.key),
  };
  try {
    createSecureContext(pair);
  } catch {
    throw new Error('the client certificate and its key must be a matching pair in PEM, with no passphrase');
  }
  return pair;
}

async function authorizationFor(
  { oauth2, ...location }: HttpLocation,
  tls: HttpRequest['tls'],
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!oauth2) {
    const [username, password] = [secretText(setup, location.username), secretText(setup, location.password)];
    return (username ?? password) === undefined ? undefined : basicAuthorization(username ?? '', password ?? '');
  }
  const { scopes = [], parameters = [] } = oauth2;
  const form = new URLSearchParams(parameters.map(({ name, value }): [string, string] => [name, value]));
  if (!form.has('grant_type')) form.set('grant_type', 'client_credentials');
  if (scopes.length > 0) form.append('scope', scopes.join(' '));
  const [url = '', id = '', secret = ''] = [oauth2.tokenUrl, oauth2.clientId, oauth2.clientSecret].map((each) =>
    secretToken(setup, each),
  );
  return (await requestClientToken(setup.connect, { url, tls, form, id, secret }, signal)).authorization;
}

function checkStatus(answer: Answer, server: string): void {
  if (succeeded(answer)) return;
  const { response, status } = answer;
  throw new TransferError(`${server} answered ${status} ${response.statusMessage}`, statusFacts(response));
}
