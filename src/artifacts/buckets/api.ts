import type { HttpRequest, StreamedBody } from '../../http/index.ts';
import { exchange, succeeded, type Answer, type Server } from '../transfer/exchange.ts';
import { factsOf, retrying } from '../transfer/failures.ts';
import type { Query } from './addresses.ts';
import { failureOf } from './xml.ts';

/** A request to a bucket, before it is addressed and signed. */
export interface Call {
  readonly method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  readonly key?: string;
  readonly query?: Query;
  /** Names are in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | StreamedBody;
}

export interface Api {
  readonly name: string;
  /** Retries what may pass, and gives `read` only an answer whose status is a success. */
  call<T>(call: Call, read: (answer: Answer) => T | Promise<T>, signal: AbortSignal): Promise<T>;
}

interface Service extends Server {
  readonly loginHint: string;
  /** Called for each try, since signatures and tokens age. */
  address(call: Call, signal: AbortSignal): Promise<Pick<HttpRequest, 'url' | 'headers' | 'tls'>>;
}

export function apiOf(service: Service): Api {
  const { name, loginHint } = service;
  return {
    name,
    call(call, read, signal) {
      const readIfWell = async (answer: Answer) => {
        if (!succeeded(answer)) throw await failureOf(answer, name, loginHint);
        return read(answer);
      };
      const { method, body = method === 'PUT' || method === 'POST' ? '' : undefined } = call;
      return retrying(async () => {
        // A redirect would take tokens and encryption keys to a server that the user did not name.
        const request = { ...(await service.address(call, signal)), method, body, followRedirects: false };
        return exchange(service, request, readIfWell, signal);
      }, signal);
    },
  };
}

export function ignoreAnswer(): void {}

/** For `catch`: these reasons give undefined, and others are thrown on. */
export function tolerating(...reasons: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!reasons.includes(factsOf(error).reason ?? '')) throw error;
    return undefined;
  };
}
