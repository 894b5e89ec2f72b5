import { formatDiagnostic, type Diagnostic } from '../manifests/index.ts';
import { forCallers } from './diagnostics.ts';
import { groupOf, KINDS, type DefinitionKind, type RunKind } from './kinds.ts';

/** Each reason's HTTP status, and the gRPC code that Argo's error bodies carry. */
export const REASONS = {
  invalid: { status: 400, code: 3 },
  'wrong-state': { status: 400, code: 9 },
  unauthenticated: { status: 401, code: 16 },
  forbidden: { status: 403, code: 7 },
  'not-found': { status: 404, code: 5 },
  exists: { status: 409, code: 6 },
  conflict: { status: 409, code: 10 },
  'too-large': { status: 413, code: 8 },
  unsupported: { status: 501, code: 12 },
  unavailable: { status: 503, code: 14 },
} as const;

/** A request that won't be carried out, for a reason that its sender can be told. */
export class Refusal extends Error {
  readonly reason: keyof typeof REASONS;
  readonly diagnostics: readonly Diagnostic[];

  constructor(reason: keyof typeof REASONS, message: string, diagnostics: readonly Diagnostic[] = []) {
    super(message);
    this.reason = reason;
    this.diagnostics = diagnostics;
  }
}

export function isRefused(error: unknown, ...reasons: Refusal['reason'][]): boolean {
  return error instanceof Refusal && reasons.includes(error.reason);
}

/** For `catch`, where what is gone is no fault. */
export function unlessGone(error: unknown): undefined {
  if (!isRefused(error, 'not-found')) throw error;
}

const MOST_ERRORS_TOLD = 20;

/** Throws if any of them is an error. */
export function refuseErrors(diagnostics: readonly Diagnostic[]): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return;
  const told = errors.slice(0, MOST_ERRORS_TOLD).map((error) => formatDiagnostic(forCallers(error)));
  if (errors.length > told.length) told.push(`and ${errors.length - told.length} more`);
  const reason = errors.every(({ code }) => code === 'not-allowed') ? 'forbidden' : 'invalid';
  throw new Refusal(reason, told.join('\n'), diagnostics);
}

// Clients look for Kubernetes' words in these two.

export function notFound(kind: RunKind | DefinitionKind, name: string): Refusal {
  return new Refusal('not-found', `${KINDS[kind].plural}.${groupOf(kind)} "${name}" not found`);
}

export function alreadyExists(kind: RunKind | DefinitionKind, name: string): Refusal {
  return new Refusal('exists', `${KINDS[kind].plural}.${groupOf(kind)} "${name}" already exists`);
}
