import { isDeepStrictEqual } from 'node:util';
import type { Report } from './diagnostics.ts';
import { toJson } from './nodes.ts';
import type { Resource } from './resource.ts';
import { placeOf } from './source.ts';

export interface ResourceQuery {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  /** Left out, the namespace of the resource that asks. */
  readonly namespace?: string;
}

/** Everything that the user supplied, standing in for a cluster's stored objects. */
export class Library {
  /** In the order given. */
  readonly resources: readonly Resource[];
  readonly #byKind = new Map<string, Map<string, Resource[]>>();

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
    const namespace = query.namespace ?? asker.namespace;
    const visible = (this.#byKind.get(`${query.group}/${query.kind}`)?.get(query.name) ?? []).filter(
      (resource) => namespace === undefined || resource.namespace === undefined || resource.namespace === namespace,
    );
    const inNamespace = preferring(visible, (resource) => resource.namespace === namespace);
    const [found, ...rivals] = preferring(
      inNamespace,
      (resource) => resource.node.source.name === asker.node.source.name,
    );
    const rival = found && rivals.find((other) => !isDeepStrictEqual(toJson(other.node), toJson(found.node)));
    if (rival) {
      const message = `${query.kind} "${query.name}" is defined twice, differently`;
      report.error(
        'duplicate-resource',
        rival.name?.span ?? rival.node,
        message,
        `the other is at ${placeOf(found.node)}`,
      );
    }
    return found;
  }

  names(group: string, kind: string): Iterable<string> {
    return this.#byKind.get(`${group}/${kind}`)?.keys() ?? [];
  }
}

function preferring<T>(all: readonly T[], isBetter: (item: T) => boolean): readonly T[] {
  const better = all.filter(isBetter);
  return better.length > 0 ? better : all;
}
