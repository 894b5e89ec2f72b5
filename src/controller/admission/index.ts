// The webhooks: refusing broken resources, the defaults that tkn needs, converting old versions, and their certificates.
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { readBody } from '../../http/index.ts';
import type { KubeClient } from '../../kubernetes/index.ts';
import { WEBHOOK_PATHS } from '../../release/names.ts';
import { errorMessage, onAbort } from '../../system/index.ts';
import { keepCertificate } from './certificates.ts';
import { defaultsFor } from './defaults.ts';
import type { ConversionRequest, Log, Review } from './review.ts';
import { privatePathOf } from './trust.ts';

interface AdmissionSetup {
  readonly client: KubeClient;
  /** The controller's own, which holds the Service and the certificate's Secret. */
  readonly namespace: string;
  readonly port: number;
  readonly host?: string;
  readonly log: Log;
  readonly signal: AbortSignal;
}

/** A conversion brings a whole list at once. */
const MAX_REVIEW_BYTES = 128 * 1024 * 1024;
const MAX_ADMISSION_BYTES = 8 * 1024 * 1024;

/** Resolves once the API server can call the webhooks, which go on until the signal is aborted. Every replica serves them. */
export async function serveAdmission({ client, namespace, port, host, log, signal }: AdmissionSetup): Promise<void> {
  let privatePaths: readonly string[] = [];
  const answerAt = (path: string): ((request: Review['request']) => Promise<object> | object) => {
    if (path === WEBHOOK_PATHS.setDefaults) return defaultsFor;
    if (path === WEBHOOK_PATHS.convert) return convert;
    // Any pod can call this port and name any namespace, so only the API server is told of what is in the cluster.
    const reader = privatePaths.includes(path) ? client : undefined;
    return async (request) => (await import('./validate.ts')).validate(request, reader, log);
  };
  const respond = async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> => {
    const path = incoming.url?.split('?')[0] ?? '';
    if (incoming.method !== 'POST') return void outgoing.writeHead(405).end();
    try {
      const body = await readBody(incoming, path === WEBHOOK_PATHS.convert ? MAX_REVIEW_BYTES : MAX_ADMISSION_BYTES);
      const { apiVersion, kind, request } = JSON.parse(body.toString()) as Review;
      const response = { uid: request.uid, ...(await answerAt(path)(request)) };
      outgoing
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ apiVersion, kind, response }));
    } catch (error) {
      log.warn({ error: errorMessage(error) }, 'a review could not be answered');
      outgoing.writeHead(400).end(errorMessage(error));
    }
  };

  const server = createServer({ minVersion: 'TLSv1.2' }, (incoming, outgoing) => void respond(incoming, outgoing));
  // Longer than the API server keeps an idle connection, so that none is closed under a request.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(port, host), 'listening');
  onAbort(signal, () => server.close().closeIdleConnections());
  await keepCertificate({ client, namespace, log, signal }, (pairs) => {
    server.setSecureContext({ ...pairs[0] });
    privatePaths = pairs.map(privatePathOf);
  });
}

async function convert({ objects, desiredAPIVersion }: ConversionRequest): Promise<object> {
  const { convertObject } = await import('../../tekton/conversion/index.ts');
  const convertedObjects = objects.map((object) => convertObject(object, desiredAPIVersion));
  return { result: { status: 'Success' }, convertedObjects };
}
