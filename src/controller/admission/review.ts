// What the API server sends a webhook.
import type { JsonObject } from '../../manifests/index.ts';

export interface Review {
  readonly apiVersion: string;
  readonly kind: string;
  readonly request: { readonly uid: string } & AdmissionRequest & ConversionRequest;
}

export interface AdmissionRequest {
  readonly namespace?: string;
  readonly object: JsonObject;
  /** Null when it is being created. */
  readonly oldObject?: JsonObject | null;
}

export interface ConversionRequest {
  readonly desiredAPIVersion: string;
  readonly objects: readonly JsonObject[];
}

export interface Verdict {
  readonly allowed: boolean;
  readonly status?: { readonly code: number; readonly message: string };
  readonly warnings?: readonly string[];
}

export type Log = Readonly<Record<'info' | 'warn', (fields: object, message: string) => void>>;
