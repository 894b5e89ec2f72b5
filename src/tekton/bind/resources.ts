import { posix } from 'node:path';
import { byName } from '../../dialect/index.ts';
import { didYouMean, spanOf, type Resource, type Span } from '../../manifests/index.ts';
import { WORKSPACE_ROOT } from '../layout.ts';
import type { PipelineResourceSpec, ResourceBinding, ResourceSlot } from '../schema/pipeline-resources.ts';
import type { ResourceFacts } from '../variables/bindings.ts';
import { reportMissing, type Caller, type Setup } from './call.ts';
import { lookUp } from './find/index.ts';

export interface GivenResource {
  readonly span: Span;
  readonly name?: string;
  /** Undefined where that depends on the run. */
  readonly spec?: PipelineResourceSpec;
  /** Folders of the run's claim that hold what earlier tasks made of it. */
  readonly copyFrom?: readonly string[];
  /** The folder of that claim where later tasks expect it. */
  readonly copyTo?: string;
}

export type GivenResources = ReadonlyMap<string, GivenResource>;

export interface BoundResource extends ResourceFacts, Partial<GivenResource> {
  readonly slot: ResourceSlot;
}

/** The attributes of each type that can run here, with their defaults. */
const ATTRIBUTES: Partial<Record<PipelineResourceSpec['type'], Readonly<Record<string, string>>>> = {
  git: {
    url: '',
    revision: '',
    refspec: '',
    depth: '1',
    submodules: 'true',
    sslVerify: 'true',
    httpProxy: '',
    httpsProxy: '',
    noProxy: '',
  },
  image: { url: '', digest: '' },
};

export function givenResources(bindings: readonly ResourceBinding[] = [], asker: Resource, setup: Setup) {
  return new Map(
    bindings.map(({ name, resourceRef, resourceSpec }): [string, GivenResource] => {
      const spec = resourceSpec ?? (resourceRef && lookUp('PipelineResource', resourceRef.name, asker, setup)?.spec);
      return [name.value, { span: name.span, name: (resourceRef?.name ?? name).value, spec }];
    }),
  );
}

/** Fills a Task's, Pipeline's or Condition's slots. */
export function bindResources(
  slots: readonly ResourceSlot[] = [],
  given: GivenResources,
  direction: 'inputs' | 'outputs',
  caller: Caller | undefined,
  setup: Setup,
): Map<string, BoundResource> {
  const declared = byName(slots);
  for (const [name, { span }] of given) {
    if (declared.has(name)) continue;
    const message = `no resource "${name}" is declared among the ${direction}`;
    setup.report.error('unknown-name', span, message, didYouMean(name, declared.keys()));
  }
  return new Map(
    slots.map((slot) => {
      const name = slot.name.value;
      const resource = given.get(name);
      if (!resource && caller && !slot.optional) {
        reportMissing(caller, `${slot.type} resource "${name}"`, 'resources', `--resource ${name}=NAME`, setup);
      }
      if (resource) checkType(slot, resource, setup);
      const absent = caller !== undefined && !resource;
      const folder = slot.targetPath?.value ?? (direction === 'inputs' ? name : `output/${name}`);
      const path = absent ? '' : posix.resolve(WORKSPACE_ROOT, folder);
      return [name, { ...resource, slot, path, attributes: attributesOf(slot, resource, absent) }];
    }),
  );
}

function checkType(slot: ResourceSlot, { spec, span }: GivenResource, { report, run }: Setup): void {
  if (spec && spec.type !== slot.type) {
    report.error('wrong-type', span, `resource "${slot.name.value}" must be of type ${slot.type}, but is ${spec.type}`);
  } else if (run && !ATTRIBUTES[slot.type]) {
    const message = `a PipelineResource of type "${slot.type}" can't run here: only git and image can`;
    report.error('unsupported', spanOf(slot, 'type'), message, 'do its work in a step');
  }
}

function attributesOf(slot: ResourceSlot, resource: GivenResource | undefined, absent: boolean) {
  const defaults = ATTRIBUTES[slot.type];
  if (!defaults) return undefined;
  const written = new Map(
    resource?.spec?.params?.map(({ name, value }) => [name.value.toLowerCase(), value?.value.trim()]),
  );
  return new Map(
    Object.entries({ name: resource?.name ?? '', type: slot.type, ...defaults }).map(([key, fallback]) => {
      const value = (Object.hasOwn(defaults, key) && written.get(key.toLowerCase())) || fallback;
      return [key, absent ? '' : resource?.spec && value];
    }),
  );
}
