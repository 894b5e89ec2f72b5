import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { basicAuthorization, describeLocation, openHttp } from '../pod/index.ts';
import type { ArtifactLocation, HttpRequest } from '../pod/index.ts';
import { secretText, type StoreSetup } from './setup.ts';

type HttpLocation = Extract<ArtifactLocation, { kind: 'http' }>;

/** Gives false if the server has no such file. */
export async function download(
  from: HttpLocation,
  file: string,
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<boolean> {
  const response = await openHttp(setup.connect, requestFor(from, setup), signal);
  if (response.statusCode === 404) {
    response.destroy();
    return false;
  }
  checkStatus(response, from);
  await pipeline(response, createWriteStream(file), { signal });
  return true;
}

export async function upload(file: string, to: HttpLocation, setup: StoreSetup, signal: AbortSignal): Promise<void> {
  const stats = await stat(file);
  if (stats.isDirectory()) throw new Error('a folder can be sent over HTTP only as a tar or zip archive');
  const body = { bytes: stats.size, open: () => createReadStream(file) };
  const response = await openHttp(setup.connect, { ...requestFor(to, setup), method: 'PUT', body }, signal);
  checkStatus(response, to);
  response.destroy();
}

function requestFor(location: HttpLocation, setup: StoreSetup): HttpRequest {
  const { url, headers = [] } = location;
  const username = secretText(setup, location.username);
  const password = secretText(setup, location.password);
  if (username === undefined && password === undefined) return { url, headers };
  const authorization = { name: 'authorization', value: basicAuthorization(username ?? '', password ?? '') };
  return { url, headers: [...headers.filter(({ name }) => name.toLowerCase() !== authorization.name), authorization] };
}

function checkStatus(response: IncomingMessage, location: HttpLocation): void {
  const { statusCode = 0, statusMessage } = response;
  if (statusCode >= 200 && statusCode < 300) return;
  response.destroy();
  throw new Error(`${describeLocation(location)} answered ${statusCode} ${statusMessage}`);
}
