import { excusing, keepsUnresolved, type CheckOptions } from '../../dialect/index.ts';
import {
  decodeSpec,
  DiagnosticError,
  didYouMean,
  nearest,
  type Library,
  type Report,
  type Resource,
  type s,
  type Span,
} from '../../manifests/index.ts';
import { API_VERSION, GROUP } from '../schema/kinds.ts';
import type { Template } from '../schema/template.ts';
import {
  cronSpecSchema,
  eventBindingSpecSchema,
  workflowSpecSchema,
  type CronSpec,
  type EventBindingSpec,
  type WorkflowSpec,
} from '../schema/workflow.ts';

const KINDS = ['Workflow', 'WorkflowTemplate', 'ClusterWorkflowTemplate', 'CronWorkflow'] as const;
/** Argo CD, Rollouts and Events share the API group, and so do the objects that Argo's controller makes for itself. */
const OTHER_KINDS =
  /^(?:App|Argo|Rollout|(?:Cluster)?Analysis|Experiment|Event|Sensor|WorkflowTask|WorkflowArtifact)|Plugin$/;
const EVENT_BINDING = 'WorkflowEventBinding';

/** A resource that holds a workflow spec. */
export interface Document {
  readonly kind: (typeof KINDS)[number];
  readonly resource: Resource;
  readonly spec: WorkflowSpec;
  readonly cron?: CronSpec;
  readonly templates: ReadonlyMap<string, Template>;
  readonly keepsUnresolved: boolean;
}

/** The library's Argo resources, decoded. Other products share the API group, so other kinds are left alone. */
export class Shelf {
  readonly documents = new Map<Resource, Document>();
  readonly eventBindings = new Map<Resource, EventBindingSpec>();
  readonly library: Library;
  readonly onCluster: boolean;
  readonly #report: Report;

  constructor(library: Library, options: CheckOptions, report: Report) {
    this.library = library;
    this.onCluster = options.onCluster ?? false;
    this.#report = report;
    for (const resource of library.resources) if (resource.group === GROUP) this.#add(resource, options);
  }

  /** Throws with the code `missing-resource` if it wasn't supplied. */
  find(ref: { readonly name: string; readonly clusterScope?: boolean }, span: Span, asker: Resource): Document {
    const [kind, otherKind] = [templateKind(ref.clusterScope), templateKind(!ref.clusterScope)];
    const resource = this.library.find({ group: GROUP, kind, name: ref.name }, asker, this.#report);
    const document = resource && this.documents.get(resource);
    if (document) return document;
    const near = nearest(ref.name, this.library.names(GROUP, kind));
    let hint = near && near !== ref.name ? `did you mean "${near}"?` : 'add its YAML to the files that you pass';
    if ([...this.library.names(GROUP, otherKind)].includes(ref.name)) {
      hint = `there is a ${otherKind} of that name; set "clusterScope: ${!ref.clusterScope}"`;
    }
    throw new DiagnosticError('missing-resource', span, `${kind} "${ref.name}" wasn't supplied`, hint);
  }

  #add(resource: Resource, options: CheckOptions): void {
    const report = this.#report;
    const written = resource.kind.value;
    const meant = nearest(written, [...KINDS, EVENT_BINDING]);
    if (meant === undefined) {
      if (!OTHER_KINDS.test(written))
        report.notice(
          'unknown-kind',
          resource.kind.span,
          `Argo Workflows has no kind "${written}", so this is ignored`,
        );
      return;
    }
    if (meant !== written) {
      report.error('unknown-kind', resource.kind.span, `Argo has no kind "${written}"`, didYouMean(written, [meant]));
    }
    if (resource.apiVersion.value !== API_VERSION) {
      report.error('unknown-version', resource.apiVersion.span, `a ${meant} has the apiVersion "${API_VERSION}"`);
    }
    const kind = KINDS.find((known) => known === meant);
    if (!kind) {
      const binding = decode(resource, eventBindingSpecSchema, report);
      if (binding) this.eventBindings.set(resource, binding);
      return;
    }
    const cron = kind === 'CronWorkflow' ? decode(resource, cronSpecSchema, report) : undefined;
    const spec = kind === 'CronWorkflow' ? cron?.workflowSpec : decode(resource, workflowSpecSchema, report);
    if (!spec) return;
    const templates = new Map(spec.templates?.flatMap((each) => (each.name ? [[each.name.value, each]] : [])));
    this.documents.set(resource, {
      kind,
      resource,
      spec,
      cron,
      templates,
      keepsUnresolved: keepsUnresolved(resource, options),
    });
  }
}

function templateKind(clusterScope: boolean | undefined): Document['kind'] {
  return clusterScope ? 'ClusterWorkflowTemplate' : 'WorkflowTemplate';
}

/** Upstream's `templateScope` for a document that a `templateRef` can name. */
export function scopeNameOf({ kind, resource }: Document): string {
  return `${kind === 'ClusterWorkflowTemplate' ? 'cluster' : 'namespaced'}/${resource.name?.value}`;
}

/** Until v3, Argo's command read a number or a boolean as text where text was wanted, and its tests still do. */
function decode<T>(resource: Resource, schema: s.Schema<T>, report: Report): T | undefined {
  return excusing('unquoted-text', 'which Argo refuses since v3', report, (strict) =>
    decodeSpec(resource, schema, strict),
  );
}
