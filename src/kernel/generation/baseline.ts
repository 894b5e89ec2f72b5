import type { PodPlan } from '../../pod/index.ts';
import type { NodeRecord } from '../history.ts';
import type { Outcome } from '../journal.ts';
import type { NodeSpec } from '../nodes.ts';
import type { Basis } from '../scope.ts';
import type { RetryRequest } from './contract.ts';
import { digestOf, fingerprintOf, isSame } from './fingerprint.ts';
import type { Prompter } from './rehearsal.ts';
import { sharedVolumesOf, type SharedVolume } from './volumes.ts';

/**
 * What the old program asked for, learnt by rehearsing it exactly as it went. Journals therefore hold no
 * fingerprints: a run that is never retried pays nothing, and another version of windlass can't disagree with them.
 */
export class Baseline implements Prompter {
  readonly isFaithful = true;
  // All by the node's key. The first four are filled only if there is an edit to compare with.
  readonly pods = new Map<string, string>();
  readonly bases = new Map<string, string>();
  readonly dependencies = new Map<string, string>();
  readonly children = new Map<string, readonly string[]>();
  readonly volumes = new Map<string, readonly SharedVolume[]>();
  /** The digests of outcomes that came out differently this time. */
  readonly strayOutcomes = new Map<string, string>();
  readonly chances = new Set<string>();
  readonly #request: RetryRequest;

  constructor(request: RetryRequest) {
    this.#request = request;
  }

  meetsNew(): void {
    // The past stopped here.
  }

  enters({ key }: NodeRecord, spec: NodeSpec): boolean {
    if (this.#request.after && spec.after?.length) this.dependencies.set(key, dependenciesOf(spec));
    return true;
  }

  reusesPod({ key }: NodeRecord, plan: PodPlan): boolean {
    const { before, after } = this.#request;
    if (after) this.pods.set(key, fingerprintOf(plan, before.config));
    const volumes = sharedVolumesOf(plan);
    if (volumes.length > 0) this.volumes.set(key, volumes);
    return true;
  }

  reusesFact({ key, facts }: NodeRecord, name: string, basis: Basis | undefined): boolean {
    if (this.#request.after) this.bases.set(`${key}/${name}`, digestOf(basis?.()));
    return facts?.has(name) === true;
  }

  isChance(id: string): boolean {
    this.chances.add(id);
    return true;
  }

  expects({ key }: NodeRecord, segments: () => Iterable<string>): void {
    if (this.#request.after) this.children.set(key, [...segments()]);
  }

  ends(past: NodeRecord, outcome: Outcome): Outcome | undefined {
    if (!isSame(outcome, past.outcome)) this.strayOutcomes.set(past.key, digestOf(outcome));
    return past.outcome;
  }
}

export function dependenciesOf({ after = [] }: NodeSpec): string {
  return [...new Set(after)].sort().join();
}
