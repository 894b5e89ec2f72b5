import { readLaunch } from '../../engine/history/launch.ts';
import { Report, toJson, type Text } from '../../manifests/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { Manifest, ResubmitOptions } from '../backend.ts';
import { objectAt } from '../json.ts';
import { isDefinitionKind } from '../kinds.ts';
import { manifestOf } from '../manifest.ts';
import { Refusal, refuseErrors } from '../refusal.ts';
import { metadataToResubmit, runFrom } from '../run-from.ts';
import { isRun } from './admission.ts';
import type { Inheritance } from './intake.ts';
import type { LocalSetup } from './setup.ts';
import { refuseFolders, SUBMITTED } from './takeover.ts';

/**
 * What starts a run like this one. A submitted run meets the definitions that are stored now, as on a cluster; one
 * from the command line brings those of its own files.
 */
export async function resubmissionOf(
  store: Store,
  run: ListedRun,
  { params = new Map() }: ResubmitOptions,
  { settings }: LocalSetup,
): Promise<{ manifest: Manifest } & Inheritance> {
  const { project, resource, options } = await readLaunch(store.runs.inputOf(run), [], new Report());
  if (!resource) throw new Refusal('wrong-state', `${run.name} can't be rebuilt from its stored files`);
  const report = new Report();
  refuseFolders(options.workspaces, settings, report);
  refuseErrors(report.diagnostics);

  const kind = resource.kind.value;
  const { status: _, ...json } = toJson(resource.node);
  const written = isDefinitionKind(kind) ? runFrom({ kind, name: resource.name?.value ?? '', resource: json }) : json;
  const again = { ...written, metadata: metadataToResubmit(run, objectAt(written, 'metadata')) };

  const plain = (texts: ReadonlyMap<string, Text>) => new Map([...texts].map(([name, text]) => [name, text.value]));
  const isBrought = (other: typeof resource) => run.owner !== SUBMITTED || other.node.source === resource.node.source;
  return {
    manifest: manifestOf(again),
    companions: project.library.resources.filter((other) => !isRun(other) && isBrought(other)),
    request: {
      param: new Map([...plain(options.params), ...params]),
      // What the old run was given may have been meant for another in its files.
      typed: { param: params },
      resource: plain(options.resources),
      workspace: options.workspaces,
      entrypoint: options.entrypoint?.value,
    },
  };
}
