import { readFiles } from '../engine/input/request.ts';
import { mapOf, type LoadOptions } from '../engine/options.ts';
import { Report, type Diagnostic, type Resource } from '../manifests/index.ts';

/** The path of a file or folder, `-` for standard input, or YAML or JSON text under a name for messages. */
export type Input = string | { readonly name: string; readonly text: string };

/** Files that have been read. It never changes, so it can be checked and run any number of times. */
export interface Project {
  readonly resources: readonly {
    readonly apiVersion: string;
    readonly kind: string;
    readonly name?: string;
    readonly file: string;
  }[];
  /** @internal */
  readonly read: {
    readonly resources: readonly Resource[];
    readonly faults: readonly Diagnostic[];
    readonly envFiles: ReadonlyMap<string, string>;
  };
}

export async function load(inputs: Input | readonly Input[], options: LoadOptions = {}): Promise<Project> {
  const report = new Report();
  const resources = await readFiles([inputs].flat(), options, report);
  const listed = resources.map(({ apiVersion, kind, name, node }) => ({
    apiVersion: apiVersion.value,
    kind: kind.value,
    name: name?.value,
    file: node.source.name,
  }));
  const read = { resources, faults: report.diagnostics, envFiles: mapOf(options.secret) };
  // Hidden from printing, since it holds Secrets.
  return Object.defineProperty({ resources: listed, read }, 'read', { enumerable: false });
}

/** @internal A report that starts with what reading the files found. */
export function reportOn({ read }: Project): Report {
  const report = new Report();
  for (const fault of read.faults) report.add(fault);
  return report;
}
