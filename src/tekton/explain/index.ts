// Explains a run from its history or its export.
import type { Account } from '../../dialect/explain/explanation.ts';
import { hasStatus, identityOf } from '../../dialect/explain/exported.ts';
import { UNRECORDED_NOTE, type Inquiry, type RecordedRun } from '../../dialect/explain/inquiry.ts';
import { placeAt } from '../../dialect/explain/reasons.ts';
import type { StartOptions } from '../../dialect/index.ts';
import type { Resource } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { paramsOf } from '../bind/pipeline-task.ts';
import { BoundRun, lookingBack, withRecorded, type BoundNode } from '../recall/bound-run.ts';
import { recall } from '../recall/export.ts';
import { isFromStatus, pinDefinitions } from '../recall/recorded-definitions.ts';
import { reasonsOf } from './reasons.ts';
import { Tracer } from './traces.ts';

const MOST_NAMED = 10;

export function inquire(
  resource: Resource,
  options: StartOptions,
  checking: Setup,
  run: RecordedRun | undefined,
): Inquiry | undefined {
  if (!run && !hasStatus(resource)) return undefined;
  const { library } = checking.definitions;
  const setup = lookingBack(resource, options, checking);
  if (!run) pinDefinitions(resource, setup);
  const { history, evidence } = run ? { ...run, evidence: undefined } : recall(resource, library);
  const identity = run?.identity ?? identityOf(resource);
  const boundRun = new BoundRun(resource, identity, setup, evidence);
  return {
    identity,
    history,
    unstartedIn: (node) => boundRun.unstartedIn(node),
    async account(node): Promise<Account> {
      const bound = boundRun.of(node);
      const tracer = new Tracer(boundRun);
      const span = bound.site?.task.name.span ?? (node.parent ? undefined : (resource.name ?? resource.kind).span);
      return {
        place: span && placeAt(span),
        reasons: await reasonsOf(bound, resource, tracer),
        inputs: inputsOf(bound, tracer),
        outputs: tracer.results(bound),
        unknown: [...(run ? [] : gapsIn(bound, tracer, resource)), ...tracer.limit.remarks],
      };
    },
  };
}

function inputsOf(bound: BoundNode, tracer: Tracer) {
  const { site, evidence } = bound;
  if (!site || (bound.task ?? bound.pipeline)) return tracer.params(bound);
  const given = withRecorded(paramsOf({ ...site, combination: site.combination ?? new Map() }), evidence);
  return [...given].map(([name, param]) => tracer.given(name, param, site));
}

function gapsIn({ node, site, task, pipeline }: BoundNode, tracer: Tracer, run: Resource): string[] {
  const gaps: string[] = [];
  const unrecorded = [node, ...node.children].filter(({ notes }) => notes?.has(UNRECORDED_NOTE));
  const lacking = [...new Set([...unrecorded.map(({ name }) => name), ...tracer.unrecorded])];
  if (lacking.length > 0) {
    const command = `kubectl get taskruns -l tekton.dev/pipelineRun=${run.name?.value} -o yaml`;
    const listed = lacking.slice(0, MOST_NAMED).map((name) => `"${name}"`);
    const names = listed.join(', ') + (lacking.length > MOST_NAMED ? ' and more' : '');
    gaps.push(
      `A PipelineRun doesn't record how its tasks ended or what they wrote, and no TaskRun was given for ${names}. Add the output of: ${command}`,
    );
  }
  const definition = (site?.pipeline ?? pipeline)?.call.definition;
  if (!definition && !task) gaps.push("The export doesn't hold the definition. Add its file.");
  else if (definition && isFromStatus(definition)) {
    gaps.push(
      "Tekton exports a Pipeline with its params filled in, so it doesn't record which text came from which param. Add the Pipeline's file to see.",
    );
  } else if (definition && !definition.inline) {
    gaps.push(
      `The lines are those of ${definition.resource.node.source.name} as it is now, which may not be what ran.`,
    );
  }
  if (site && !task && !pipeline && node.kind !== 'Matrix')
    gaps.push("The export doesn't hold this Task, so its defaults and steps are unknown. Add its file.");
  if (node.pod?.outcome === 'failed') gaps.push('An export holds no logs.');
  return gaps;
}
