import type { CheckOptions } from '../dialect/index.ts';
import { checkProject, openProject, type Project } from '../engine/project.ts';
import { withEnvFileSecrets } from '../engine/secrets.ts';
import { readInputs, readResources, type Report } from '../manifests/index.ts';
import type { InputOptions } from './options.ts';
import { remoteSettingsFrom } from './remotes.ts';

/** Reads and checks the files of a command. */
export async function loadProject(
  files: readonly string[],
  options: InputOptions,
  report: Report,
  start?: CheckOptions['start'],
): Promise<Project> {
  const found = (await readInputs(files, report)).flatMap((input) => readResources(input, report));
  const resources = await withEnvFileSecrets(found, options.secret ?? new Map(), report);
  const checks = { keepUnresolved: options.keepUnresolved ?? false, start };
  const project = await openProject(resources, checks, report, remoteSettingsFrom(options));
  await checkProject(project, report);
  return project;
}
