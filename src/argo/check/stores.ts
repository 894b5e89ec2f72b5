import { refuseUnsupported, Unsupported, warnOfMissingConfig, type keyRefSchema } from '../../dialect/index.ts';
import { ORIGIN, Text, type s } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import { findRepository, type Repository } from '../model/repository.ts';
import { callsOf } from '../model/template.ts';
import { checkReferences } from './references.ts';
import { ANY_VALUES, RECEIVER } from './stand-ins.ts';
import type { Survey } from './survey.ts';

type KeyRef = s.Infer<typeof keyRefSchema>;

/** A repository's tags are filled in for each pod. */
export function checkRepository({ workflow, bindings, report }: Survey): void {
  const inAnyPod = { ...bindings, ...RECEIVER, inputs: ANY_VALUES, keepsUnresolved: workflow.document.keepsUnresolved };
  checkReferences(findRepository(workflow, report)?.server, inAnyPod, report);
}

/** Says before the run what would keep it from reaching its artifacts. */
export function checkStoresReady(survey: Survey, repository: Repository | undefined, config: ConfigSource): void {
  const { workflow, reached, report } = survey;
  const templates = [...reached].map(({ template }) => template);
  const locations = templates.flatMap((template) => [
    ...[template.inputs, template.outputs, ...callsOf(template).map((call) => call.arguments)].flatMap(
      (values) => values?.artifacts ?? [],
    ),
    template.data?.source ?? [],
  ]);
  const archivesLogs = repository?.archiveLogs || workflow.spec.archiveLogs;
  const bases = templates.flatMap(({ archiveLocation }) => archiveLocation ?? []);
  const server = archivesLogs || [...locations, ...bases].flat().length > 0 ? repository?.server : undefined;
  refuseUnsupported(server, report);
  const env = secretsIn([locations, bases, server, workflow.spec.arguments?.artifacts]).map((ref) => ({
    ...ref,
    valueFrom: { [ORIGIN]: ref[ORIGIN], secretKeyRef: ref },
  }));
  warnOfMissingConfig([{ env }], [], config, report);
}

/** In a location, each field whose name ends in `Secret` picks a key of one. */
function secretsIn(part: unknown): KeyRef[] {
  if (typeof part !== 'object' || part === null || part instanceof Text || part instanceof Unsupported) return [];
  return Object.entries(part).flatMap(([name, value]) =>
    name.endsWith('Secret') ? (value as KeyRef) : secretsIn(value),
  );
}
