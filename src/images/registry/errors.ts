import { PlanError } from '../../pod/index.ts';

/** A registry did not give what was asked. The message is safe to print. */
export class RegistryError extends PlanError {
  /** `transient` may pass on another try, `unreachable` had no answer, and `final` had one. */
  readonly kind: 'transient' | 'unreachable' | 'final';
  readonly retryAfterMs: number;

  constructor(kind: RegistryError['kind'], message: string, retryAfterMs = 0) {
    // A server's words are part of it, and must not start lines of their own or steer the terminal.
    super('image', message.replace(/\p{Cc}+/gu, ' '));
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}
