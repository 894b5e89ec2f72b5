// Explains a run from its history or its export.
import { hasStatus, identityOf } from '../../dialect/explain/exported.ts';
import { hasStarted, type Inquiry, type RecordedRun } from '../../dialect/explain/inquiry.ts';
import { placeAt } from '../../dialect/explain/reasons.ts';
import { configSourceFor, type StartOptions } from '../../dialect/index.ts';
import { Report } from '../../manifests/index.ts';
import { isLoop, outcomeOf } from '../model/journal.ts';
import type { Document, Shelf } from '../model/shelf.ts';
import { Workflow } from '../model/workflow.ts';
import { isolation } from '../only/index.ts';
import { BoundRun, type BoundNode } from '../recall/bound-run.ts';
import { recall } from '../recall/export.ts';
import { exportedNodes } from '../recall/exported-nodes.ts';
import { isStored } from '../recall/stored-templates.ts';
import { reasonsOf } from './reasons.ts';
import { Tracer } from './traces.ts';

export async function bindRun(shelf: Shelf, document: Document, options: StartOptions, run: RecordedRun) {
  const alone = options.only && (await isolation(shelf, options.only))(document, options, new Report());
  return new BoundRun(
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
  const boundRun = await bindRun(shelf, document, options, run);
  return {
    identity: run.identity,
    history: run.history,
    unstartedIn: (node) => boundRun.unstartedIn(node),
    account(node) {
      const bound = boundRun.of(node);
      const tracer = new Tracer(boundRun);
      return Promise.resolve({
        place: placeAt(
          node.parent ? bound.supply.span : (resource.name ?? resource.generateName ?? resource.kind).span,
        ),
        reasons: reasonsOf(bound, boundRun, tracer),
        inputs: isLoop(node) || outcomeOf(node)?.result.empty ? [] : tracer.inputs(bound),
        outputs: node.parent ? tracer.outputs(bound) : [],
        unknown: [...(recorded ? [] : gapsIn(bound, document)), ...tracer.limit.remarks],
      });
    },
  };
}

function gapsIn({ node, callee }: BoundNode, document: Document): string[] {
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
