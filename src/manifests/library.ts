import { isDeepStrictEqual } from 'node:util';
import type { Report } from './diagnostics.ts';
import { toJson } from './nodes.ts';
import type { Resource } from './resource.ts';
import { placeOf, type Source } from './source.ts';

export interface ResourceQuery {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  /** Left out, the namespace of the resource that asks. */
  readonly namespace?: string;
}

interface Choice {
  readonly found?: Resource;
  /** One that is as near, and differs. */
  readonly rival?: Resource;
}

/** Everything that the user supplied, standing in for a cluster's stored objects. */
export class Library {
  /** In the order given. */
  readonly resources: readonly Resource[];
  readonly #byKind = new Map<string, Map<string, Resource[]>>();
  /** By the file that asks, so that many references to many namesakes compare them once. */
  readonly #choices = new WeakMap<Source, Map<string, Choice>>();

  constructor(resources: readonly Resource[]) {
    this.resources = resources;
    for (const resource of resources) {
      if (!resource.name) continue;
      const kind = `${resource.group}/${resource.kind.value}`;
      const byName = this.#byKind.get(kind) ?? new Map<string, Resource[]>();
      this.#byKind.set(kind, byName);
      const namesakes = byName.get(resource.name.value);
      if (namesakes) namesakes.push(resource);
      else byName.set(resource.name.value, [resource]);
    }
  }

  /**
   * A resource that names no namespace lives in every one. Of namesakes, the one in the asker's namespace wins, then
   * the one in its file. Equally near ones that differ are an error, since the order of files must not decide.
   */
  find(query: ResourceQuery, asker: Resource, report: Report): Resource | undefined {
    const { source } = asker.node;
    const namespace = query.namespace ?? asker.namespace;
    const namesakes = this.#byKind.get(`${query.group}/${query.kind}`)?.get(query.name) ?? [];
    const key = JSON.stringify([query.group, query.kind, query.name, namespace]);
    const choices = this.#choices.get(source) ?? new Map<string, Choice>();
    const { found, rival } = choices.get(key) ?? choose(namesakes, namespace, source);
    if (namesakes.length > 1) this.#choices.set(source, choices.set(key, { found, rival }));
    if (found && rival) {
      const message = `${query.kind} "${query.name}" is defined twice, differently`;
      const hint = `the other is at ${placeOf(found.node)}`;
      report.error('duplicate-resource', rival.name?.span ?? rival.node, message, hint);
    }
    return found;
  }

  names(group: string, kind: string): Iterable<string> {
    return this.#byKind.get(`${group}/${kind}`)?.keys() ?? [];
  }
}

function choose(namesakes: readonly Resource[], namespace: string | undefined, file: Source): Choice {
  const visible = namesakes.filter(
    (resource) => namespace === undefined || resource.namespace === undefined || resource.namespace === namespace,
  );
  const inNamespace = preferring(visible, (resource) => resource.namespace === namespace);
  const [found, ...others] = preferring(inNamespace, (resource) => resource.node.source.name === file.name);
  const written = found && others.length > 0 ? toJson(found.node) : undefined;
  return { found, rival: others.find((other) => !isDeepStrictEqual(toJson(other.node), written)) };
}

function preferring<T>(all: readonly T[], isBetter: (item: T) => boolean): readonly T[] {
  const better = all.filter(isBetter);
  return better.length > 0 ? better : all;
}
