// A Pipelines-as-Code folder, read as that would read it for an event, with the git checkout in the event's place.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { annotatedIn, isRepositoryPath } from '../../../dialect/as-code.ts';
import {
  baseNameOf,
  readAllResources,
  readResources,
  readSource,
  Report,
  type Resource,
  type Source,
} from '../../../manifests/index.ts';
import { errorMessage, resolveInside } from '../../../system/index.ts';
import { readCheckout } from './checkout.ts';
import { isPipelineRun, refuseUnfilled } from './choice.ts';
import { eventOf, waitsForEvent, whyPassedOver } from './events.ts';
import { FilledSource, isAsCodeFile, type Filling } from './filled.ts';
import { fill, valuesFor } from './placeholders.ts';

interface Input {
  readonly source: Source;
  readonly discovered: boolean;
}

interface Occasion {
  readonly event?: string;
  /** The run that the user named. */
  readonly name?: string;
  readonly given: ReadonlyMap<string, string>;
}

/** A pull request's runs only check, while a push's often publish. */
const SAFEST_EVENT = 'pull_request';
/** These choose the runs or give other placeholders their values, so they count even if no file holds them. */
const ALWAYS_READ = ['event_type', 'repo_url', 'source_branch', 'target_branch'];

/** The inputs with their placeholders filled in, and the files of the repository that their annotations name. */
export async function readAsCode(inputs: readonly Input[], occasion: Occasion, report: Report): Promise<Resource[]> {
  const first = resolve(inputs.find(({ source }) => isAsCodeFile(source))?.source.name ?? '');
  const checkout = await readCheckout(existsSync(first) ? dirname(first) : '.');
  const readFor = (event: string, to: Report) => {
    const filling = emptyFilling(event, valuesFor(event, checkout, occasion.given));
    const filled = inputs.map(({ source, discovered }) => ({
      source: isAsCodeFile(source) ? fill(source, filling, to) : source,
      discovered,
    }));
    const resources = readAllResources(filled, to);
    return { filling, resources };
  };
  const ownEvent = () => {
    const runs = readFor(SAFEST_EVENT, new Report()).resources.filter(isPipelineRun);
    const [run, other] = runs.filter((each) =>
      [undefined, baseNameOf(each)].includes(occasion.name?.replace(/^.*\/|-$/g, '')),
    );
    return run && !other ? eventOf(run) : undefined;
  };
  const { filling, resources } = readFor(
    occasion.event ?? occasion.given.get('event_type') ?? ownEvent() ?? SAFEST_EVENT,
    report,
  );
  const inFolder = resources.filter((each) => isPipelineRun(each) && each.node.source instanceof FilledSource);
  const runs = inFolder.some(waitsForEvent) ? inFolder : [];
  // A lone run is what the user means, unless they asked what an event does.
  for (const run of runs.length > 1 || occasion.event !== undefined ? runs : []) {
    const why = await whyPassedOver(run, filling.event, filling.values);
    if (why) filling.passedOver.set(baseNameOf(run), why);
  }
  const folder = first.lastIndexOf(`${sep}.tekton${sep}`);
  return withRepositoryFiles(resources, folder < 0 ? (checkout.root ?? process.cwd()) : first.slice(0, folder), report);
}

async function withRepositoryFiles(resources: Resource[], root: string, report: Report): Promise<Resource[]> {
  const read = new Set(resources.map(({ node }) => resolve(node.source.name)));
  // A Pipeline that is read here may name Tasks in turn.
  for (const resource of resources) {
    const named = [...annotatedIn(resource, 'Pipeline', report), ...annotatedIn(resource, 'Task', report)];
    for (const { address, span } of named.filter((entry) => isRepositoryPath(entry.address))) {
      let path: string;
      try {
        path = resolveInside(root, address);
        if (!existsSync(path)) throw new Error(`the repository has no file "${address}"`);
      } catch (error) {
        report.error('unreadable', span, errorMessage(error), `a path here starts from ${root}`);
        continue;
      }
      const source = read.has(path) ? undefined : await readSource(relative('.', path), report);
      read.add(path);
      if (source) resources.push(...readResources({ source, discovered: false }, report));
    }
  }
  return resources;
}

/** For a retry of the run with this name: the edited files, filled in with the values that it had. */
export function fillAgain(
  sources: readonly Source[],
  run: string,
  values: ReadonlyMap<string, string>,
  report: Report,
) {
  const filling = emptyFilling(values.get('event_type') ?? SAFEST_EVENT, values);
  const filled = sources.map((source) => (isAsCodeFile(source) ? fill(source, filling, report) : source));
  const all = filled.flatMap((source) => readResources({ source, discovered: true }, new Report()));
  const runs = all.filter((each) => isPipelineRun(each) && baseNameOf(each) === run);
  refuseUnfilled(runs, all, report);
  return filled;
}

function emptyFilling(event: string, values: ReadonlyMap<string, string>): Filling {
  return { event, values, names: new Set(ALWAYS_READ), unfilled: [], passedOver: new Map() };
}
