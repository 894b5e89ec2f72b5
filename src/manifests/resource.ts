import { nearest } from '../text/index.ts';
import { Report } from './diagnostics.ts';
import { nodeAt, type Mapping, type Node } from './nodes.ts';
import * as s from './schema.ts';
import type { Source } from './source.ts';
import type { Text } from './text.ts';
import { ValueBudget } from './value-budget.ts';
import { parseDocuments } from './yaml.ts';

/** Also the schema of metadata inside a resource, such as a claim template's. */
export const metadataSchema = s.object({
  name: s.text,
  generateName: s.text,
  namespace: s.text,
  labels: s.dictionary(s.text),
  annotations: s.dictionary(s.text),
  // What a cluster adds says nothing about a fresh run.
  uid: s.unread,
  resourceVersion: s.unread,
  generation: s.unread,
  selfLink: s.unread,
  clusterName: s.unread,
  creationTimestamp: s.unread,
  deletionTimestamp: s.unread,
  deletionGracePeriodSeconds: s.unread,
  finalizers: s.unread,
  ownerReferences: s.unread,
  managedFields: s.unread,
});

/** A Kubernetes object of any kind, whose spec is for its dialect to read. */
export interface Resource {
  readonly apiVersion: Text;
  /** Empty for Kubernetes' core kinds. */
  readonly group: string;
  readonly version: string;
  readonly kind: Text;
  readonly name?: Text;
  readonly generateName?: Text;
  readonly namespace?: string;
  readonly labels: ReadonlyMap<string, Text>;
  readonly annotations: ReadonlyMap<string, Text>;
  readonly node: Mapping;
}

export interface Input {
  readonly source: Source;
  /** It was found in a folder, which may hold YAML meant for other tools. */
  readonly discovered: boolean;
}

/** The name of a file that holds a pipeline's unit tests. */
export const TEST_FILE = /\.test\.ya?ml$/;

/** Text without this holds no resource. */
export const RESOURCE_HEADING = /\b(?:apiVersion|kind)["']?[ \t]*:/;

/** The files share the limit on values. Past it there are no resources, so that the refusal is not kept waiting. */
export function readAllResources(inputs: readonly Input[], report: Report): Resource[] {
  const budget = new ValueBudget();
  const resources = inputs.flatMap((input) => (budget.isOverdrawn ? [] : readResources(input, report, budget)));
  return budget.isOverdrawn ? [] : resources;
}

/** Parses only the documents that mention the kind, and tells of no faults. */
export function resourcesOfKind(source: Source, kind: string): Resource[] {
  const unheard = new Report();
  return parseDocuments(source, unheard, { only: new RegExp(`\\b${kind}\\b`) })
    .flatMap((node) => resourcesIn(node, unheard))
    .filter((resource) => resource.kind.value === kind);
}

export function readResources({ source, discovered }: Input, report: Report, budget?: ValueBudget): Resource[] {
  // `run *.yaml` names them too. A resource may have such a name all the same.
  if (TEST_FILE.test(source.name) && /^tests:/m.test(source.text) && !/^apiVersion:/m.test(source.text)) return [];
  const errorsBefore = report.errorCount;
  const documents = discovered
    ? parseDocuments(source, report, { budget, only: RESOURCE_HEADING }).filter(looksLikeResource)
    : parseDocuments(source, report, { budget });
  if (!discovered && documents.length === 0 && report.errorCount === errorsBefore) {
    report.error('empty-file', { source, start: 0, end: 0 }, 'the file holds no resource');
  }
  return documents.flatMap((node) => resourcesIn(node, report));
}

function looksLikeResource(node: Node): boolean {
  return ['apiVersion', 'kind', 'metadata'].filter((field) => nodeAt(node, field)).length >= 2;
}

function resourcesIn(node: Node, report: Report): Resource[] {
  if (node.kind !== 'mapping') {
    const hint = 'one starts with "apiVersion:" and "kind:"';
    report.error('not-a-resource', node, 'this is not a Kubernetes resource', hint);
    return [];
  }
  const apiVersion = heading(node, 'apiVersion', report);
  const kind = heading(node, 'kind', report);
  if (kind?.value === 'Secret') node.source.conceal(node.start, node.end);
  if (!apiVersion || !kind) return [];
  const items = nodeAt(node, 'items');
  if (kind.value.endsWith('List') && items?.kind === 'sequence') {
    return items.items.flatMap((item) => (item.kind === 'null' ? [] : resourcesIn(item, report)));
  }
  const written = nodeAt(node, 'metadata');
  const metadata = written && written.kind !== 'null' ? metadataSchema(written, report, '"metadata"') : undefined;
  const slash = apiVersion.value.lastIndexOf('/');
  return [
    {
      apiVersion,
      group: apiVersion.value.slice(0, Math.max(0, slash)),
      version: apiVersion.value.slice(slash + 1),
      kind,
      name: metadata?.name,
      generateName: metadata?.generateName,
      namespace: metadata?.namespace?.value,
      labels: metadata?.labels ?? new Map(),
      annotations: metadata?.annotations ?? new Map(),
      node,
    },
  ];
}

function heading(node: Mapping, field: string, report: Report): Text | undefined {
  const value = nodeAt(node, field);
  if (value) return s.text(value, report, `"${field}"`);
  const slip = [...node.entries.values()].find(({ key }) => nearest(key.text, [field]));
  report.error('missing-field', slip?.key ?? node, `a resource needs "${field}"`, slip && `did you mean "${field}"?`);
  return undefined;
}

/** Decodes a resource's `spec`, and reports fields beside it that no resource has. */
export function decodeSpec<T>(resource: Resource, spec: s.Schema<T>, report: Report): T | undefined {
  const envelope = { apiVersion: s.unread, kind: s.unread, metadata: s.unread, status: s.unread, spec };
  return s.object(envelope, ['spec'])(resource.node, report, `a ${resource.kind.value}`)?.spec;
}
