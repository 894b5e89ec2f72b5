import type { RuleCode } from '../manifests/index.ts';

interface Details {
  readonly code?: RuleCode;
  /** The param at fault. */
  readonly param?: string;
  readonly hint?: string;
  /** The server gave no answer, as opposed to a refusal, so a cached copy may serve. */
  readonly unreachable?: boolean;
}

/** Why a reference gives no definition. The message is safe to print. */
export class ResolverFault extends Error {
  readonly details: Details;

  constructor(message: string, details: Details = {}) {
    super(message);
    this.details = details;
  }
}

export function invalidParam(param: string, problem: string, hint?: string): ResolverFault {
  return new ResolverFault(`"${param}" ${problem}`, { code: 'invalid-value', param, hint });
}

export function tooLarge(): ResolverFault {
  return new ResolverFault('it is larger than the limit of 1 MiB');
}
