// What a Workflow's spec says of the objects around its pods: `podGC`, `volumeClaimGC` and `podDisruptionBudget`.
import { parseDuration } from '../../dialect/index.ts';
import { CLAIMS, isAlreadyThere, isNotFound, PODS, type KubeObject } from '../../kubernetes/index.ts';
import { listAt, textAt, valueAt, type JsonObject } from '../../manifests/index.ts';
import { errorMessage, pause } from '../../system/index.ts';
import { NODE_LABEL, ownerReferenceTo, RUN_LABEL } from '../names.ts';
import type { Term } from '../settings.ts';

const BUDGETS = { apiVersion: 'policy/v1', plural: 'poddisruptionbudgets' };
const DEFAULT_DELAY_MS = 5000;
const CLAIM_PROTECTION = 'kubernetes.io/pvc-protection';

export class Housekeeping {
  readonly #term: Term;
  readonly #run: KubeObject;
  readonly #spec: JsonObject;
  readonly #strategy: string | undefined;
  readonly #delayMs: number;
  /** Selects what is the run's own. */
  readonly #selector: string;

  /** `resource` is the run as its dialect shows it, at any time after its start. */
  constructor(term: Term, run: KubeObject, resource: JsonObject) {
    this.#term = term;
    this.#run = run;
    this.#selector = `${RUN_LABEL}=${run.metadata.uid}`;
    const inherited = valueAt(resource, 'status', 'storedWorkflowTemplateSpec') as JsonObject | undefined;
    this.#spec = { ...inherited, ...(resource.spec as JsonObject) };
    this.#strategy = textAt(this.#spec, 'podGC', 'strategy');
    this.#delayMs = parseDuration(textAt(this.#spec, 'podGC', 'deleteDelayDuration') ?? '') ?? DEFAULT_DELAY_MS;
  }

  async beforeFirstPod(): Promise<void> {
    const { name, uid } = this.#run.metadata;
    const labels = { [RUN_LABEL]: uid };
    const written = this.#spec.podDisruptionBudget as JsonObject | undefined;
    if (!written) return;
    const spec = { selector: { matchLabels: labels }, ...written };
    const budget = { metadata: { name, labels, ownerReferences: [ownerReferenceTo(this.#run)] }, spec };
    await this.#resources(BUDGETS)
      .create(budget)
      .catch((error: unknown) => {
        if (!isAlreadyThere(error)) throw error;
      });
  }

  /** Call once the pod's result is committed. What a restart cuts short here is made up for at the run's end. */
  afterPod(key: string, succeeded: boolean, signal: AbortSignal): void {
    if (this.#strategy !== 'OnPodCompletion' && !(this.#strategy === 'OnPodSuccess' && succeeded)) return;
    pause(this.#delayMs, signal)
      .then(() => (signal.aborted ? undefined : this.#deletePods([`${NODE_LABEL}=${key}`])))
      .catch((error: unknown) => this.#term.log.warn({ error: errorMessage(error) }, 'a pod could not be deleted'));
  }

  /** Aborting the signal cuts the delay short, and leaves the pods. */
  async afterRun(succeeded: boolean, signal: AbortSignal): Promise<void> {
    if (this.#spec.podDisruptionBudget) await this.#resources(BUDGETS).deleteAll({ labelSelector: this.#selector });
    const claimsGo = succeeded || textAt(this.#spec, 'volumeClaimGC', 'strategy') === 'OnWorkflowCompletion';
    if (claimsGo && this.#spec.volumeClaimTemplates) await this.#deleteClaims();
    if (!this.#strategy || (this.#strategy === 'OnWorkflowSuccess' && !succeeded)) return;
    await pause(this.#delayMs, signal);
    if (signal.aborted) return;
    await this.#deletePods([], this.#strategy === 'OnPodSuccess' ? 'status.phase=Succeeded' : undefined);
  }

  #resources(type: typeof PODS) {
    return this.#term.client.resources(type, this.#run.metadata.namespace);
  }

  #deletePods(narrower: readonly string[], fieldSelector?: string): Promise<void> {
    const chosen = requirementsOf(valueAt(this.#spec, 'podGC', 'labelSelector'));
    const labelSelector = [this.#selector, ...narrower, ...chosen].join(',');
    return this.#resources(PODS).deleteAll({ labelSelector, fieldSelector });
  }

  async #deleteClaims(): Promise<void> {
    const claims = this.#resources(CLAIMS);
    const labelSelector = this.#selector;
    await claims.deleteAll({ labelSelector });
    // Kubernetes protects a claim while any pod names it, even one that has ended and is kept for its logs.
    for (const { metadata } of await claims.list({ labelSelector, metadataOnly: true })) {
      const patch = { metadata: { uid: metadata.uid, '$deleteFromPrimitiveList/finalizers': [CLAIM_PROTECTION] } };
      await claims.patch(metadata.name, patch, { type: 'strategic' }).catch((error: unknown) => {
        if (!isNotFound(error)) throw error;
      });
    }
  }
}

/** A selector's terms can only narrow what the others select, whatever text they hold. */
function requirementsOf(selector: unknown): string[] {
  const labels = Object.entries((valueAt(selector, 'matchLabels') ?? {}) as Record<string, string>);
  const expressions = listAt(selector, 'matchExpressions').map((expression) => {
    const [key, operator] = [textAt(expression, 'key'), textAt(expression, 'operator')];
    if (operator === 'Exists' || operator === 'DoesNotExist') return `${operator === 'Exists' ? '' : '!'}${key}`;
    return `${key} ${operator?.toLowerCase()} (${(listAt(expression, 'values') as string[]).join(',')})`;
  });
  return [...labels.map(([key, value]) => `${key}=${value}`), ...expressions];
}
