import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { UsageError } from '../engine/errors.ts';
import { errorMessage } from '../system/index.ts';

export interface ServingOptions {
  readonly hostname?: readonly string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
}

export function tlsFrom({ tlsCert, tlsKey }: ServingOptions) {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new UsageError('--tls-cert and --tls-key go together');
  try {
    const tls = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    createSecureContext(tls);
    return tls;
  } catch (error) {
    throw new UsageError(`${tlsCert} and ${tlsKey} are not a certificate and its key, in PEM: ${errorMessage(error)}`);
  }
}
