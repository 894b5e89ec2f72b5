// Explains a run from its history or its export, and takes one step out of a workflow to be run alone.
import { placeAt } from '../../dialect/explaining.ts';
import { hasStatus, identityOf } from '../../dialect/exported.ts';
import { configSourceFor, type StartOptions } from '../../dialect/index.ts';
import { hasStarted, type Inquiry, type RecordedRun } from '../../dialect/inquiry.ts';
import { Report } from '../../manifests/index.ts';
import type { NodeOutcome } from '../model/journal.ts';
import type { Document, Shelf } from '../model/shelf.ts';
import { Workflow } from '../model/workflow.ts';
import { exportedNodes } from './exported-nodes.ts';
import { isolation } from './isolate.ts';
import { reasonsOf } from './reasons.ts';
import { recall } from './recall.ts';
import { isLoop, Stages, type Stage } from './stages.ts';
import { isStored } from './stored-templates.ts';
import { Tracer } from './traces.ts';

export { isolate } from './isolate.ts';
export { withStoredTemplates } from './stored-templates.ts';

export async function stagesOf(shelf: Shelf, document: Document, options: StartOptions, run: RecordedRun) {
  const alone = options.only && (await isolation(shelf, options.only))(document, options, new Report());
  return new Stages(
    new Workflow(shelf, alone?.document ?? document, alone?.options ?? options),
    run,
    configSourceFor(document.resource, shelf.library, new Report()),
  );
}

/** Throws a fault if the export's nodes or its `workflowTemplateRef` can't be had. */
export async function inquire(
  shelf: Shelf,
  document: Document,
  options: StartOptions,
  recorded: RecordedRun | undefined,
): Promise<Inquiry | undefined> {
  const { resource } = document;
  if (!recorded && !hasStatus(resource)) return undefined;
  const run = recorded ?? { identity: identityOf(resource), ...recall(resource, await exportedNodes(resource)) };
  const stages = await stagesOf(shelf, document, options, run);
  return {
    identity: run.identity,
    history: run.history,
    unstartedIn: (node) => stages.unstartedIn(node),
    account(node) {
      const stage = stages.of(node);
      const tracer = new Tracer(stages);
      return Promise.resolve({
        place: placeAt(
          node.parent ? stage.supply.span : (resource.name ?? resource.generateName ?? resource.kind).span,
        ),
        reasons: reasonsOf(stage, stages, tracer),
        inputs: isLoop(node) || (node.outcome as NodeOutcome | undefined)?.result.empty ? [] : tracer.inputs(stage),
        outputs: node.parent ? tracer.outputs(stage) : [],
        unknown: [...(recorded ? [] : gapsIn(stage, document)), ...tracer.limit.remarks],
      });
    },
  };
}

function gapsIn({ node, callee }: Stage, document: Document): string[] {
  const gaps: string[] = [];
  const home = callee?.home.resource;
  const wasSkipped = node.outcome?.phase === 'skipped' || !hasStarted(node);
  if (node.parent && !callee) gaps.push("The export doesn't hold this template. Add its file.");
  else if (home && home !== document.resource && !isStored(home))
    gaps.push(`The lines are those of ${home.node.source.name} as it is now, which may not be what ran.`);
  if (wasSkipped && callee?.template.inputs)
    gaps.push("Argo records no inputs for a node that didn't run; these are what it would have been given.");
  if (node.pod?.outcome === 'failed') gaps.push('An export holds no logs.');
  return gaps;
}
