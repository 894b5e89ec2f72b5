import { isSecret } from '../../dialect/index.ts';
import { inspect, prepareRequest } from '../../engine/input/request.ts';
import type { PreparedRun } from '../../engine/input/selection.ts';
import type { StartRequest } from '../../engine/options.ts';
import {
  isNamespaceName,
  Report,
  toJson,
  type Diagnostic,
  type JsonObject,
  type Resource,
} from '../../manifests/index.ts';
import type { Store, StoredDefinition } from '../../store/index.ts';
import type { Manifest } from '../backend.ts';
import { DEFINITION_KINDS, groupOf, isDefinitionKind } from '../kinds.ts';
import { manifestOf, readManifest } from '../manifest.ts';
import { Refusal, refuseErrors } from '../refusal.ts';
import { admits, isRun } from './admission.ts';
import { refuseWithheld } from './powers.ts';
import { isComputed, wordsInReferences } from './references.ts';
import type { LocalSetup } from './setup.ts';

const MOST_KEPT_PARSED = 1000;

/** What a new run takes over from an earlier one. */
export interface Inheritance {
  readonly companions?: readonly Resource[];
  readonly request?: StartRequest;
}

/** Checks what is sent to the server, together with the stored definitions and the operator's files that it can use. */
export class Intake {
  readonly #store: Store;
  readonly #setup: LocalSetup;
  readonly #config: readonly Resource[];
  readonly #parsed = new Map<string, readonly Resource[]>();

  constructor(store: Store, setup: LocalSetup) {
    this.#store = store;
    this.#setup = setup;
    // Each run stores the files of its resources, so each gets a file of its own. Secrets are read again from theirs.
    this.#config = setup.resources
      .filter((resource) => !isRun(resource) && !isDefinitionKind(resource.kind.value))
      .flatMap((resource) =>
        isSecret(resource) ? resource : readManifest(manifestOf(toJson(resource.node)), new Report()),
      );
  }

  async lint(namespace: string, manifest: Manifest): Promise<Diagnostic[]> {
    const report = new Report();
    await inspect(this.#library(namespace, manifest, [], report), this.#setup.request, report);
    return report.diagnostics;
  }

  async prepare(
    namespace: string,
    manifest: Manifest,
    { companions = [], request }: Inheritance = {},
  ): Promise<{ run: PreparedRun; warnings: Diagnostic[] }> {
    const report = new Report();
    const resources = this.#library(namespace, manifest, companions, report);
    const count = resources.filter(isRun).length;
    if (count !== 1) refuseErrors(report.diagnostics);
    if (count !== 1) throw new Refusal('invalid', `send one Workflow, PipelineRun or TaskRun; this holds ${count}`);
    const [run] = await prepareRequest(resources, { ...this.#setup.request, ...request }, report);
    refuseErrors(report.diagnostics);
    if (!run) throw new Refusal('invalid', 'there is nothing to run');
    return { run, warnings: report.diagnostics };
  }

  /** The manifest's own resources come first, where a resume looks for the run. */
  #library(namespace: string, manifest: Manifest, companions: readonly Resource[], report: Report): Resource[] {
    if (namespace !== '' && !isNamespaceName(namespace))
      throw new Refusal('invalid', `"${namespace}" is not the name of a namespace`);
    const own = readManifest(manifest, report).filter((resource) => admits(resource, namespace, report));
    const placed = own.map((resource) =>
      isRun(resource) ? { ...resource, namespace: namespace || undefined } : resource,
    );
    const written = this.#withDefinitions([...placed, ...companions], namespace);
    refuseWithheld(written, this.#setup.settings.withheld ?? [], report);
    const isVisible = (resource: Resource) => !isSecret(resource) || (resource.namespace ?? namespace) === namespace;
    const names = new Set(written.map(identityOf));
    return [...written, ...this.#config.filter((resource) => isVisible(resource) && !names.has(identityOf(resource)))];
  }

  #withDefinitions(given: readonly Resource[], namespace: string): Resource[] {
    const { definitions } = this.#store;
    const resources = [...given];
    const shadowed = new Set(given.map(identityOf));
    const added = new Set<string>();
    for (const { node, group } of resources) {
      const words = wordsInReferences(node);
      const found = [...words].some(isComputed)
        ? Object.keys(DEFINITION_KINDS).flatMap((kind) => definitions.ofKind(kind))
        : [...words].flatMap((word) => definitions.named(word));
      for (const stored of found) {
        const { kind, name, uid } = stored;
        const isHere = stored.namespace === '' || stored.namespace === namespace;
        if (added.has(uid) || !isReferable(kind, group)) continue;
        if (isHere ? shadowed.has(`${kind}/${name}`) : !words.has(stored.namespace)) continue;
        added.add(uid);
        resources.push(...this.#parse(stored));
      }
    }
    return resources;
  }

  #parse({ uid, version, resource }: StoredDefinition): readonly Resource[] {
    if (this.#parsed.size > MOST_KEPT_PARSED) this.#parsed.clear();
    const key = `${uid} ${version}`;
    const parsed = this.#parsed.get(key) ?? readManifest(manifestOf(JSON.parse(resource) as JsonObject), new Report());
    this.#parsed.set(key, parsed);
    return parsed;
  }
}

function isReferable(kind: string, from: string): boolean {
  return isDefinitionKind(kind) && groupOf(kind) === from && kind !== 'CronWorkflow' && kind !== 'WorkflowEventBinding';
}

function identityOf({ kind, name }: Resource): string {
  return `${kind.value}/${name?.value}`;
}
