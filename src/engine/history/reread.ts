// A run's input as it was, and as the user has edited it since.
import { resolve } from 'node:path';
import { isSecret } from '../../dialect/index.ts';
import {
  baseNameOf,
  didYouMean,
  readResources,
  readSource,
  Report,
  Source,
  spanNamed,
  STANDARD_INPUT,
  type Resource,
} from '../../manifests/index.ts';
import type { RunInput } from '../../store/index.ts';
import { refuseUnfilled } from '../input/as-code/choice.ts';
import { isPlainFile } from '../input/paths.ts';
import { checkProject } from '../input/project.ts';
import { readFiles, remoteSettingsFrom } from '../input/request.ts';
import type { PreparedRun } from '../input/selection.ts';
import type { InputOptions } from '../options.ts';
import { asStored, prepareLaunch, readLaunch, resourcesIn, sourcesToStore, type Launch } from './launch.ts';
import { NO_SECRETS, placesAfterEdit, secretsAfterEdit, type SecretSources } from './secrets.ts';

export interface Edits {
  /** `files` reads the run's own files again. A list of paths is read in their place. */
  readonly sources: 'stored' | 'files' | readonly string[];
  readonly params?: ReadonlyMap<string, string>;
  readonly secrets?: SecretSources;
  /** For remote definitions that an edit has brought in. Those that the run had stay as they were. */
  readonly remotes?: InputOptions;
  /** Told of each file for which the stored text has to do. */
  readonly onNotice?: (message: string) => void;
}

interface Versions {
  readonly before: PreparedRun;
  /** Left out, nothing was edited. */
  readonly after?: PreparedRun;
  /** What is to be stored from now on. */
  readonly input: RunInput;
}

/** Gives undefined after reporting an error. */
export async function reread(stored: RunInput, edits: Edits, report: Report): Promise<Versions | undefined> {
  const launch = stored.launch as Launch;
  const current = await readCurrent(stored, edits, report);
  const secrets = await secretsAfterEdit(launch.secrets, current.secrets, edits.secrets ?? NO_SECRETS, report);
  if (report.errorCount > 0) return undefined;

  // The old files' faults are either the new ones' too, or mended.
  const { cluster } = launch.settings;
  const oldReport = new Report();
  const before = await prepareLaunch(await readLaunch(stored, secrets, oldReport, { cluster }));
  if (!before) {
    for (const found of oldReport.diagnostics) if (found.severity === 'error') report.add(found);
    return undefined;
  }
  const params = [...new Map([...launch.params, ...(edits.params ?? [])])];
  const { sources } = current;
  const textsOf = (input: Pick<RunInput, 'sources'>) => input.sources.map(({ text }) => text);
  const hasStandIns = edits.remotes?.standIn !== undefined;
  const isEdited = JSON.stringify([params, textsOf(current)]) !== JSON.stringify([launch.params, textsOf(stored)]);
  const withSecrets = { ...launch, secrets: placesAfterEdit(launch.secrets, current.secrets) };
  if (!isEdited && !hasStandIns) return { before, input: { ...stored, launch: withSecrets } };

  const resourceIndex = indexOfSuccessor(before, sources, report);
  const edited = { ...withSecrets, folder: process.cwd(), resourceIndex, params };
  const { offline, registryMirrors: registryMirror, plainHttp, withheld } = launch.settings;
  const network = remoteSettingsFrom({ offline, registryMirror, plainHttp, ...edits.remotes, withheld });
  const remotes = { ...network, fetched: hasStandIns ? [] : launch.pins };
  const read = await readLaunch({ sources, launch: edited }, secrets, report, { remotes, cluster });
  await checkProject(read.project, report);
  const after = await prepareLaunch(read);
  if (after) refuseUntaken(after, edits.params?.keys() ?? [], report);
  return after && { before, after, input: { sources, launch: { ...edited, pins: read.project.remotes.pins() } } };
}

/** The sources are named from this process's folder, and hold no Secrets. */
async function readCurrent(stored: RunInput, { sources, onNotice }: Edits, report: Report) {
  const { folder, settings, placeholders } = stored.launch as Launch;
  const values = new Map(placeholders?.values);
  if (typeof sources !== 'string') {
    const resources = await readFiles(sources, { param: values }, report);
    const runs = resources.filter((each) => baseNameOf(each) === placeholders?.run);
    refuseUnfilled(runs, resources, report);
    const others = resources.filter((resource) => !isSecret(resource));
    return { sources: sourcesToStore(others), secrets: resources.filter(isSecret) };
  }
  // The names of what a server was sent are a client's word, and mean nothing on this machine.
  const readsFiles = sources === 'files' && settings.withheld === undefined;
  const read: Source[] = [];
  const fresh = new Set<string>();
  for (const { name: written, text } of stored.sources) {
    const isFile = written !== STANDARD_INPUT;
    const name = isFile && folder !== process.cwd() ? resolve(folder, written) : written;
    const file = readsFiles && isFile && isPlainFile(name) ? await readSource(name, report) : undefined;
    if (!file && readsFiles) {
      const why = isFile ? `${name} is no longer there to read` : "standard input can't be read again";
      onNotice?.(`${why}, so its text is as the run stored it`);
    }
    read.push(file ?? new Source(name, text));
    if (file) fresh.add(name);
  }
  const filled = placeholders
    ? (await import('../input/as-code/index.ts')).fillAgain(read, placeholders.run, values, report)
    : read;
  const secrets = filled
    .filter(({ name }) => fresh.has(name))
    .flatMap((source) => readResources({ source, discovered: true }, report).filter(isSecret));
  return {
    sources: filled.map((source) =>
      fresh.has(source.name) ? asStored(source) : { name: source.name, text: source.text },
    ),
    secrets,
  };
}

/** Where the run's resource is among the edited ones: under its old name or, failing that, the only one of its kind. */
function indexOfSuccessor({ resource, project }: PreparedRun, sources: RunInput['sources'], report: Report): number {
  const nameOf = ({ name, generateName }: Resource) => (name ?? generateName)?.value;
  const isOfKind = (other: Resource) => other.group === resource.group && other.kind.value === resource.kind.value;
  const isNamesake = (other: Resource) => isOfKind(other) && nameOf(other) === nameOf(resource);
  const resources = resourcesIn(sources, new Report());
  const ordinal = project.library.resources.filter(isNamesake).indexOf(resource);
  const [only, ...more] = resources.filter(isOfKind);
  const successor = resources.filter(isNamesake)[ordinal] ?? (more.length === 0 ? only : undefined);
  if (successor) return resources.indexOf(successor);
  const message = `the files no longer hold the ${resource.kind.value} "${nameOf(resource)}"`;
  report.error('nothing-to-run', spanNamed('retry'), message, 'put it back, or use --as-stored');
  return -1;
}

function refuseUntaken({ program }: PreparedRun, given: Iterable<string>, report: Report): void {
  for (const name of given) {
    if (program.takes.params.includes(name)) continue;
    const hint = didYouMean(name, program.takes.params);
    report.error('unknown-option', spanNamed(`-p ${name}`), `there is no parameter "${name}" to set`, hint);
  }
}
