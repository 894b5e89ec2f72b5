import { withoutSecrets, type Origin, type RemoteRequest } from '../dialect/index.ts';
import { readResources, Report, Source, spanNamed, type Resource } from '../manifests/index.ts';
import { ResolverFault } from './fault.ts';

/** A file as it was fetched, less its Secrets. Runs and the cache store it as JSON: add fields, but change none. */
export interface Pin {
  readonly name: string;
  readonly text: string;
  readonly origin: Origin;
  readonly hadSecrets?: boolean;
}

export function pinOf(source: Source, origin: Origin): Pin {
  const text = withoutSecrets(source);
  return { name: source.name, text, origin, hadSecrets: text !== source.text };
}

/** Only such a file can have its Secrets found and cut out, so no other is cached. */
export function isReadable(source: Source): boolean {
  const report = new Report();
  readResources({ source, discovered: false }, report);
  return report.errorCount === 0;
}

/** The one resource of the file that the request means. Undefined if the file's own faults were reported. */
export function definitionIn(pin: Pin, { kind, params }: RemoteRequest, report: Report): Resource | undefined {
  if (pin.hadSecrets) {
    const message = `the Secrets in ${pin.name} are left out, since a reference can't bring one`;
    report.notice('unused-resource', spanNamed(pin.name), message);
  }
  const errorsBefore = report.errorCount;
  const all = readResources({ source: new Source(pin.name, pin.text), discovered: false }, report);
  if (report.errorCount > errorsBefore) return undefined;
  const fitting = all.filter((resource) => isOfKind(resource, kind));
  const chosen = fitting.find(({ name }) => name?.value === params.get('name')) ?? fitting[0];
  if (!chosen) throw wrongKind(pin.name, all[0], kind);
  for (const other of all.filter((resource) => resource !== chosen)) {
    const message = `this ${other.kind.value} is left out: a reference takes only one ${kind} from a file`;
    report.notice('unused-resource', other.kind.span, message);
  }
  return chosen;
}

export function isOfKind({ group, kind }: Resource, wanted: string): boolean {
  return group === 'tekton.dev' && kind.value.replace(/^Cluster/, '') === wanted.replace(/^Cluster/, '');
}

export function wrongKind(address: string, found: Resource | undefined, wanted: string): ResolverFault {
  const what = found ? `a ${found.kind.value} of ${found.apiVersion.value}` : 'nothing';
  return new ResolverFault(`${address} holds ${what}, but a ${wanted} is needed`, {
    code: 'wrong-kind',
    param: 'kind',
  });
}
