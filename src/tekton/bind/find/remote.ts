// A reference that names a resolver or a bundle, as a request that is the same before the run and during it.
import type { Remark } from '../../../dialect/index.ts';
import { ORIGIN, spanOf, Text, textsIn, toJson, type Report, type Resource } from '../../../manifests/index.ts';
import type { Definition, Kind, SpecOf } from '../../definitions.ts';
import type { Param } from '../../schema/params.ts';
import type { Ref } from '../../schema/ref.ts';
import type { Bindings } from '../../variables/bindings.ts';
import { expandValue } from '../../variables/expand.ts';
import { knownText, type Fragments, type Value } from '../../variables/value.ts';
import type { Setup } from '../call.ts';

/** Its user or its query may be a secret, so no diagnostic quotes its line. */
export const URL_WITH_LOGIN = /^https?:\/\/(?:[^/]*@|[^?]*\?)/;

type Given = Pick<Param, 'value'> & Partial<Pick<Param, typeof ORIGIN>> & { readonly name: string };

export function lookUpRemote<K extends Kind>(
  kind: K,
  ref: Ref,
  writtenIn: Resource,
  at: Bindings,
  setup: Setup,
): Definition<SpecOf<K>> | undefined {
  const { definitions, report, run, options } = setup;
  const asker = run?.resource ?? writtenIn;
  const given = paramsOf(kind, ref, setup);
  const errorsBefore = report.errorCount;
  const early = beforeTheRun(
    options.remotes?.fetchesAll ? withDefaults(at) : at,
    run ? (asker.namespace ?? 'default') : asker.namespace,
  );
  const values = given.map((param) => ({ param, text: textOf(expandValue(param.value, early)) }));
  if (report.errorCount > errorsBefore) return undefined;

  const answer = options.remotes?.find({
    resolver: ref.resolver?.value ?? 'bundles',
    params: new Map(values.map(({ param, text }) => [param.name, text ?? asWritten(param)])),
    unknown: values.flatMap(({ param, text }) => (text === undefined ? param.name : [])),
    kind,
    asker,
    needed: run !== undefined,
  });
  for (const remark of answer?.remarks ?? []) tell(remark, ref, given, report);
  if (!answer?.found) return undefined;
  const { resource, origin } = answer.found;
  // A Task and a ClusterTask have one spec.
  const definition = definitions.read(resource, resource.kind.value as K);
  return definition && { ...definition, origin };
}

function tell({ param, ...remark }: Remark, ref: Ref, given: readonly Given[], report: Report): void {
  const value = given.find(({ name }) => name === param)?.value;
  const place = value?.type === 'string' ? value.text : (ref.resolver ?? ref.bundle);
  const span = place?.span ?? spanOf(ref);
  if (textsIn(ref).some((text) => URL_WITH_LOGIN.test(text.value))) span.source.conceal(span.start, span.end);
  report.add({ ...remark, span });
}

/** Both short forms, a URL as `name` and v1beta1's `bundle`, are spelt out as a resolver's params. */
function paramsOf(kind: Kind, ref: Ref, { definitions, run }: Setup): Given[] {
  const listed = (texts: Readonly<Record<string, Text | undefined>>) =>
    Object.entries(texts).flatMap(([name, text]): Given[] => (text ? [{ name, value: { type: 'string', text } }] : []));
  const { name, bundle, params } = ref;
  if (ref.resolver || !bundle)
    return params?.map((param) => ({ ...param, name: param.name.value })) ?? listed({ url: name });
  const settings =
    run &&
    (definitions.read(run.resource, 'TaskRun')?.spec ??
      definitions.read(run.resource, 'PipelineRun')?.spec.taskRunTemplate);
  return listed({ bundle, name, kind: new Text(kind, bundle.span), serviceAccount: settings?.serviceAccountName });
}

/** To check what a reference leads to, the definition that its params' defaults name is better than none. */
function withDefaults(at: Bindings): Bindings {
  const get = (name: string) => {
    const written = at.params.presumed?.(name);
    return written ? expandValue(written, { ...at, keepUnresolved: true }) : at.params.get(name);
  };
  return { ...at, params: { ...at.params, get } };
}

/** A run has its namespace from the start, but gets its name and uid later. */
function beforeTheRun(at: Bindings, namespace: string | undefined): Bindings {
  const run = { namespace };
  return {
    ...at,
    pipeline: at.pipeline && { ...at.pipeline, run },
    task: at.task && { ...at.task, run },
  };
}

/** Undefined for what isn't known before the run, even once it is: a step's output is `verbatim`. */
function textOf(value: Value): string | undefined {
  const early = (text: Fragments) =>
    text.some((part) => typeof part === 'object' && part.kind === 'verbatim') ? undefined : knownText(text);
  if (value.type === 'string') return early(value.text);
  if (value.type === 'opaque') return undefined;
  const texts = (value.type === 'array' ? value.items : [...value.entries.values()]).map(early);
  return texts.includes(undefined) ? undefined : JSON.stringify(texts);
}

function asWritten({ value, [ORIGIN]: node }: Given): string {
  return value.type === 'string' ? value.text.value : JSON.stringify(node && toJson(node));
}
