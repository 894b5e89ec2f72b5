import type { PodPlan } from '../../pod/index.ts';
import type { NodeRecord } from '../history.ts';
import type { Outcome } from '../journal.ts';
import { keyOf, ROOT_KEY, type NodeSpec } from '../nodes.ts';
import { retryFact } from '../retry.ts';
import type { Basis } from '../scope.ts';
import { wentWrong } from '../tree.ts';
import { dependenciesOf, type Baseline } from './baseline.ts';
import type { Rerun, RetryRequest } from './contract.ts';
import { changeSince, digestOf } from './fingerprint.ts';
import { wasServing, type Prompter } from './rehearsal.ts';
import { sharedVolumesOf } from './volumes.ts';

const CLEAN_UP = 'clean-up always runs';

const wentWell = ({ outcome }: NodeRecord) => outcome !== undefined && !wentWrong(outcome);

/** The rules of a retry: rehearsing the new program under them reaches exactly the work that can stay. */
export class Trial implements Prompter {
  readonly isFaithful = false;
  readonly reruns: Rerun[] = [];
  readonly removed: NodeRecord[] = [];
  readonly #request: RetryRequest;
  readonly #baseline: Baseline;
  readonly #repeatsCleanUp: boolean;
  /** Nodes whose failure is allowed for; true if by something above them. */
  readonly #tolerated = new Map<NodeRecord, true | NonNullable<NodeSpec['tolerates']>>();

  constructor(request: RetryRequest, baseline: Baseline, { repeatsCleanUp }: { repeatsCleanUp: boolean }) {
    this.#request = request;
    this.#baseline = baseline;
    this.#repeatsCleanUp = repeatsCleanUp;
  }

  meetsNew(node: NodeRecord): void {
    this.#passes(node, 'it has not run yet');
  }

  enters(past: NodeRecord, spec: NodeSpec): boolean {
    const { key, parent } = past;
    if (!parent) return true;
    const { forced, after } = this.#request;
    this.#noteTolerance(past, parent, spec);
    const closes = this.#repeatsCleanUp && spec.isCleanUp && (!parent.parent || !wentWell(parent));
    const isRewired = after && dependenciesOf(spec) !== (this.#baseline.dependencies.get(key) ?? '');
    const isAnotherItem = this.#request.keepsChanged && spec.name !== past.name;
    const reason = forced?.get(key) ?? forced?.get(ROOT_KEY) ?? (isAnotherItem ? 'its item changed' : undefined);
    return this.#passes(past, reason ?? (closes ? CLEAN_UP : isRewired ? 'what it waits for changed' : undefined));
  }

  #noteTolerance(past: NodeRecord, parent: NodeRecord, { tolerates }: NodeSpec): void {
    const { allFailures } = this.#request;
    const { outcome } = past;
    // Attempts that a later one made good stay in any case.
    const isOutweighed = wentWell(parent) && (!allFailures || parent.facts?.has(retryFact(0)));
    if (isOutweighed || this.#tolerated.has(parent)) this.#tolerated.set(past, true);
    else if (!allFailures && outcome && wentWrong(outcome) && tolerates?.(outcome))
      this.#tolerated.set(past, tolerates);
  }

  reusesPod(past: NodeRecord, plan: PodPlan): boolean {
    const { after, forced, lost } = this.#request;
    const before = this.#baseline.pods.get(past.key);
    const change = after && !this.#staysAsItIs(past) ? changeSince(before ?? '', plan, after.config) : undefined;
    const flaw = wasServing(past) ? undefined : this.#flawOfPod(past);
    const volume = lost?.claims ? sharedVolumesOf(plan).find(({ endsWithRun }) => endsWithRun) : undefined;
    return this.#passes(
      past,
      forced?.get(past.key) ??
        (flaw && change && before ? `${flaw}, and ${change}` : (flaw ?? change)) ??
        lost?.work?.get(past.key) ??
        (volume && `its volume at ${volume.path} was deleted when the run succeeded`),
    );
  }

  #flawOfPod(past: NodeRecord): string | undefined {
    const { pod, outcome } = past;
    if (outcome?.phase === 'skipped' && !pod) return 'it was skipped';
    if (!outcome || pod?.outcome === 'stopped') return 'it was cut short';
    return wentWell(past) || (pod && this.#tolerated.has(past)) ? undefined : 'it failed';
  }

  reusesFact(past: NodeRecord, name: string, basis: Basis | undefined): boolean {
    if (!past.facts?.has(name)) return past.parent !== undefined && this.#passes(past, endOf(past));
    const isEdited =
      this.#request.after &&
      !this.#staysAsItIs(past) &&
      digestOf(basis?.()) !== this.#baseline.bases.get(`${past.key}/${name}`);
    return this.#passes(past, isEdited ? 'its definition changed' : undefined);
  }

  isChance(id: string, past: NodeRecord): boolean {
    return this.#baseline.chances.has(id) || this.#staysAsItIs(past);
  }

  #staysAsItIs(past: NodeRecord): boolean {
    return this.#request.keepsChanged === true && past.parent !== undefined && wentWell(past);
  }

  expects({ key }: NodeRecord, segments: () => Iterable<string>): void {
    const before = this.#baseline.children.get(key);
    if (!before) return;
    const now = new Set(segments());
    for (const segment of before) {
      const node = now.has(segment) ? undefined : this.#request.history.nodes.get(keyOf(key, segment));
      if (node) this.removed.push(node);
    }
  }

  ends(past: NodeRecord, outcome: Outcome): Outcome | undefined {
    if (!this.#passes(past, this.#objectionTo(past, outcome))) return undefined;
    const stray = this.#baseline.strayOutcomes.get(past.key);
    const isUnaffected = stray !== undefined && (!this.#request.after || stray === digestOf(outcome));
    return isUnaffected && past.outcome?.phase === outcome.phase ? past.outcome : outcome;
  }

  #objectionTo(past: NodeRecord, outcome: Outcome): string | undefined {
    const before = past.outcome;
    if (wentWrong(outcome)) {
      if (wentWell(past)) return 'its definition changed';
      const tolerates = before && this.#tolerated.get(past);
      return tolerates === true || tolerates?.(outcome) ? undefined : endOf(past);
    }
    if (outcome.phase === 'skipped') return before?.phase === 'skipped' ? undefined : 'it will now be skipped';
    // With no children, it has only been told what it was told before, as a wait that a `stop` ended has.
    return wentWell(past) || past.children.length > 0 || wasServing(past) ? undefined : endOf(past);
  }

  #passes(node: NodeRecord, reason: string | undefined): boolean {
    if (reason !== undefined) this.reruns.push({ node, reason });
    return reason === undefined;
  }
}

function endOf({ outcome }: NodeRecord): string {
  if (!outcome) return 'it was cut short';
  if (outcome.phase === 'skipped') return 'it was skipped';
  return wentWrong(outcome) ? 'it failed' : 'its definition changed';
}
