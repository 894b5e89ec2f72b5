// `run --only`: a workflow whose one step is the node that was named, with its inputs as they were recorded or as
// they come out without any other step.
import { hasStatus, identityOf } from '../../dialect/explain/exported.ts';
import { configSourceFor, reporting, type StartOptions } from '../../dialect/index.ts';
import { shortName } from '../../dialect/node-paths.ts';
import { searchNodes } from '../../dialect/node-search.ts';
import { History, type NodeRecord } from '../../kernel/index.ts';
import { DiagnosticError, ORIGIN, Text, textsIn, type Report } from '../../manifests/index.ts';
import { isLoop } from '../model/journal.ts';
import type { Document, Shelf } from '../model/shelf.ts';
import { Workflow, type Callee } from '../model/workflow.ts';
import { prepare } from '../program.ts';
import { BoundRun } from '../recall/bound-run.ts';
import { recall, type Recollection } from '../recall/export.ts';
import { exportedNodes } from '../recall/exported-nodes.ts';
import { UNKNOWN } from '../references/bindings.ts';
import { mayRead } from '../references/mentions.ts';
import { spanOfTag, tagsOf, writtenTag } from '../references/tags.ts';
import type { Call, Template } from '../schema/template.ts';
import { Literal } from '../schema/texts.ts';
import { replayedArguments } from './replayed-inputs.ts';

const ENTRYPOINT = 'windlass-only';

/** What to start in place of a document. */
interface Isolated {
  readonly document: Document;
  readonly options: StartOptions;
  /** For the run's name. */
  readonly name: string;
  /** What `-p` can set. */
  readonly params: readonly string[];
}

/** Gives what prepares a document in place of `prepare`. */
export async function isolate(shelf: Shelf, only: Text): Promise<typeof prepare> {
  const isolated = await isolation(shelf, only);
  return (_, whole, start, report) => {
    const errorsBefore = report.errorCount;
    const alone = reporting(report, () => isolated(whole, start, report));
    if (!alone || report.errorCount > errorsBefore) return undefined;
    const program = prepare(shelf, alone.document, alone.options, report);
    if (!program) return undefined;
    const takes = { ...program.takes, params: [...program.takes.params, ...alone.params] };
    return { ...program, takes, name: { prefix: `${alone.name.toLowerCase().slice(0, 50)}-` } };
  };
}

/** Reads what the documents' statuses record, which `prepare` couldn't wait for. The function throws faults. */
export async function isolation(shelf: Shelf, only: Text) {
  const exports = new Map<Document, Recollection | DiagnosticError>();
  for (const document of shelf.documents.values()) {
    if (document.kind !== 'Workflow' || !hasStatus(document.resource)) continue;
    try {
      exports.set(document, recall(document.resource, await exportedNodes(document.resource)));
    } catch (caught) {
      if (!(caught instanceof DiagnosticError)) throw caught;
      exports.set(document, caught);
    }
  }
  return (document: Document, options: StartOptions, report: Report): Isolated => {
    const exported = exports.get(document);
    if (exported instanceof DiagnosticError) throw exported;
    const { resource } = document;
    const identity = exported ? identityOf(resource) : { ...identityOf(resource), name: UNKNOWN, uid: UNKNOWN };
    const root = { type: 'start', key: 'root', name: identityOf(resource).name, kind: 'Workflow', at: 0 } as const;
    const history = exported?.history ?? new History([root]);
    const workflow = new Workflow(shelf, document, options);
    const boundRun = new BoundRun(workflow, { identity, history }, configSourceFor(resource, shelf.library));
    const { bound, callee } = targetOf(only, history.root ?? history.node('root'), boundRun);
    const { call } = bound;
    if (call?.when) report.notice('replay', call.when.span, '--only runs the step whatever its "when" says');
    if (exported) warnOfOwnFacts(callee, report);
    const name =
      shortName(bound.node)
        .replace(/[^a-z\d]+/gi, '-')
        .replace(/^-|-$/g, '') || 'step';
    const values = replayedArguments(bound, boundRun, options.params, exported?.evidence.get(bound.node), report);
    const step: Call = {
      [ORIGIN]: (call ?? callee.written)[ORIGIN],
      name: new Text(name, bound.supply.span),
      ...(call?.inline ? { inline: call.inline } : callerOf(callee, workflow, only)),
      arguments: { [ORIGIN]: callee.written[ORIGIN], ...values },
    };
    const { parameters = [], artifacts = [] } = callee.template.inputs ?? {};
    return {
      document: documentOf(step, callee, workflow),
      options: { ...options, entrypoint: undefined },
      name,
      params: [
        ...parameters,
        ...artifacts,
        ...workflow.parameters.filter((each) => !(each.name instanceof Literal)),
      ].map((input) => input.name.value),
    };
  };
}

function targetOf(only: Text, root: NodeRecord, boundRun: BoundRun) {
  const node = searchNodes(root, (each) => boundRun.unstartedIn(each), only.value);
  if (!('kind' in node)) throw new DiagnosticError('unknown-name', only.span, node.message, node.hint);
  const bound = boundRun.of(node.parent ? node : (node.children[0] ?? boundRun.unstartedIn(node)[0] ?? node));
  const { callee, supply } = bound;
  if (!callee) {
    const message = `the template of "${only.value}" is not at hand`;
    throw new DiagnosticError('missing-resource', supply.span, message, 'add its YAML to the files that you pass');
  }
  const count = isLoop(node) ? boundRun.itemsOf(node)?.count : undefined;
  if (!count) return { bound, callee };
  const hint = `give --only one of "${node.name}(0)" to "${node.name}(${count - 1})"`;
  throw new DiagnosticError('invalid-value', supply.span, `"${node.name}" is a loop`, hint);
}

function warnOfOwnFacts({ template }: Callee, report: Report): void {
  for (const tag of textsIn(template).flatMap(tagsOf)) {
    if (tag.kind !== 'reference' || !/^workflow\.(?:name|uid|status|duration|creationTimestamp)\b/.test(tag.name))
      continue;
    report.notice('replay', spanOfTag(tag), `${writtenTag(tag)} is that of this new run, and not of the exported one`);
  }
}

function callerOf({ written, home }: Callee, workflow: Workflow, { span }: Text): Partial<Call> {
  const template = written.name ?? new Text('', span);
  const { name } = home.resource;
  if (home === workflow.home || !name) return { template };
  return {
    templateRef: { [ORIGIN]: written[ORIGIN], name, template, clusterScope: home.kind === 'ClusterWorkflowTemplate' },
  };
}

/** The workflow's hooks and locks belong to the whole, and a parameter that only other steps read isn't asked for. */
function documentOf(step: Call, callee: Callee, { document, home, spec, parameters }: Workflow): Document {
  const entrypoint = new Text(ENTRYPOINT, step.name.span);
  const wrapper: Template = { [ORIGIN]: step[ORIGIN], name: entrypoint, steps: [[step]] };
  const { steps, dag } = callee.template;
  const readers = [
    step,
    callee.template,
    { ...spec, templates: undefined },
    ...((steps ?? dag) ? home.templates.values() : []),
  ];
  const wanted = parameters.filter(
    ({ name, value }) => value ?? readers.some((reader) => mayRead(reader, 'workflow', 'parameters', name.value)),
  );
  const dropped = {
    workflowTemplateRef: undefined,
    onExit: undefined,
    hooks: undefined,
    suspend: undefined,
    shutdown: undefined,
    synchronization: undefined,
    ttlStrategy: undefined,
  };
  return {
    ...document,
    spec: {
      ...spec,
      ...dropped,
      entrypoint,
      arguments: { [ORIGIN]: spec[ORIGIN], parameters: wanted },
      templates: [...home.templates.values(), wrapper],
    },
    templates: new Map(home.templates).set(ENTRYPOINT, wrapper),
    keepsUnresolved: home.keepsUnresolved,
  };
}
