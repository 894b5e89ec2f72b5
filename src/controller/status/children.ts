import type { Dialect } from '../../dialect/index.ts';
import type { History, NodeRecord } from '../../kernel/index.ts';
import { isAlreadyThere, isNotFound, type KubeObject } from '../../kubernetes/index.ts';
import { textAt, type JsonObject } from '../../manifests/index.ts';
import type { ControlledKind, RunObject } from '../kinds/kind.ts';
import { PIPELINE_RUN, TASK_RUN } from '../kinds/tekton.ts';
import { MANAGED_BY, NODE_LABEL, ownerReferenceTo, RUN_LABEL } from '../names.ts';
import type { Term } from '../settings.ts';
import { OBJECT_BYTES, shortened, sizeOf } from './fit.ts';
import { isInvalid, ObjectWriter } from './writer.ts';

const WRITES_AT_ONCE = 8;
const KINDS = [TASK_RUN, PIPELINE_RUN];

/** The objects that show a run's parts to upstream's tools: a pipeline's TaskRuns and PipelineRuns. Nothing runs them. */
export class ChildRuns {
  readonly #term: Term;
  readonly #dialect: Dialect;
  readonly #run: KubeObject;
  /** By the key of the node. */
  readonly #writers = new Map<string, Promise<ObjectWriter | undefined>>();
  readonly #complete = new Set<string>();
  readonly #changed = new Set<NodeRecord>();

  constructor(term: Term, dialect: Dialect, run: KubeObject) {
    this.#term = term;
    this.#dialect = dialect;
    this.#run = run;
  }

  /** For a run that is taken over: finds the objects that are there, and which are behind. */
  async recall({ nodes }: History): Promise<void> {
    if (this.#run.kind !== 'PipelineRun') return;
    const { namespace, uid } = this.#run.metadata;
    const selection = { labelSelector: `${RUN_LABEL}=${uid}`, signal: this.#term.signal };
    for (const kind of KINDS) {
      for await (const { items } of this.#term.client.resources<RunObject>(kind.type, namespace).pages(selection)) {
        for (const child of items) {
          const key = child.metadata.labels?.[NODE_LABEL] ?? '';
          const [{ end, ending }, writer] = [kind.standingOf(child), new ObjectWriter(this.#term, kind, child)];
          if (end && nodes.get(key)?.outcome) this.#complete.add(key);
          else this.#writers.set(key, Promise.resolve(writer));
          // A retry has opened it again, and what cancelled it before mustn't do so now.
          if (end && ending && !this.#complete.has(key)) await writer.patch({ spec: { status: null } });
        }
      }
    }
  }

  /** Has the objects that show this node brought up to date by the next `flush`. */
  touch(node: NodeRecord): void {
    if (this.#run.kind !== 'PipelineRun') return;
    for (let at = node; at.parent; at = at.parent) if (!this.#complete.has(at.key)) this.#changed.add(at);
  }

  /** The innermost object that a node is part of, which is made now if need be. */
  async ownerOf(node: NodeRecord | undefined, history: History): Promise<KubeObject> {
    for (let at = node; at?.parent && this.#run.kind === 'PipelineRun'; at = at.parent) {
      const writer = await this.#writerOf(at, history);
      if (writer) return writer.object;
    }
    return this.#run;
  }

  async flush(history: History): Promise<void> {
    const nodes = [...this.#changed];
    this.#changed.clear();
    const failures: unknown[] = [];
    const work = async () => {
      for (let node = nodes.shift(); node; node = nodes.shift()) {
        try {
          await this.#write(node, history);
        } catch (error) {
          this.#changed.add(node);
          failures.push(error);
        }
      }
    };
    await Promise.all(Array.from({ length: WRITES_AT_ONCE }, work));
    if (failures.length > 0) throw failures[0];
  }

  async #write(node: NodeRecord, history: History): Promise<void> {
    const writer = this.#complete.has(node.key) ? undefined : await this.#writerOf(node, history);
    const status = writer && this.#dialect.childOf?.(node, history)?.status;
    if (!writer || !status) return;
    const isLast = node.outcome !== undefined;
    await writer.setStatus(status as JsonObject).catch((error: unknown) => {
      // Someone has deleted it, and perhaps made another of its name.
      if (!isNotFound(error) && !isInvalid(error)) throw error;
    });
    if (!isLast) return;
    this.#complete.add(node.key);
    this.#writers.delete(node.key);
  }

  #writerOf(node: NodeRecord, history: History): Promise<ObjectWriter | undefined> | undefined {
    const known = this.#writers.get(node.key);
    const child = known ? undefined : this.#dialect.childOf?.(node, history);
    const kind = KINDS.find(({ kind }) => kind === child?.kind);
    if (!child || !kind) return known;
    const made = this.ownerOf(node.parent, history).then((owner) => this.#create(kind, child, node.key, owner));
    this.#writers.set(node.key, made);
    made.catch(() => this.#writers.delete(node.key));
    return made;
  }

  async #create(
    kind: ControlledKind,
    child: JsonObject,
    key: string,
    owner: KubeObject,
  ): Promise<ObjectWriter | undefined> {
    const { client, signal } = this.#term;
    const { namespace, uid } = this.#run.metadata;
    const resources = client.resources<RunObject>(kind.type, namespace);
    const [metadata, spec] = [child.metadata as JsonObject, child.spec as JsonObject];
    const name = textAt(metadata, 'name') ?? '';
    const wanted = {
      ...child,
      metadata: {
        ...metadata,
        labels: { ...(metadata.labels as JsonObject), [RUN_LABEL]: uid, [NODE_LABEL]: key },
        ownerReferences: [ownerReferenceTo(owner)],
      },
      // Params may hold results of any size. `managedBy` keeps upstream's controller away, if it is there too.
      spec: {
        ...((sizeOf(spec) > OBJECT_BYTES / 4 ? shortened(spec, 1024) : spec) as JsonObject),
        managedBy: MANAGED_BY,
      },
      status: undefined,
    };
    try {
      return new ObjectWriter(this.#term, kind, await resources.create(wanted, { signal }));
    } catch (error) {
      if (isInvalid(error)) {
        // The task can run without its object, as it does on a laptop.
        new ObjectWriter(this.#term, PIPELINE_RUN, this.#run).warn('CreateRunFailed', error.message);
        return undefined;
      }
      if (!isAlreadyThere(error)) throw error;
      const existing = await resources.get(name, { signal });
      const { labels } = existing.metadata;
      if (labels?.[RUN_LABEL] === uid && labels[NODE_LABEL] === key)
        return new ObjectWriter(this.#term, kind, existing);
      throw new Error(
        `there is already a ${kind.kind} "${name}", which is not this run's; the run goes on when it is deleted`,
      );
    }
  }
}
