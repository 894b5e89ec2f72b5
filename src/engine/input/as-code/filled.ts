import { resolve, sep } from 'node:path';
import { AS_CODE } from '../../../dialect/as-code.ts';
import { Source, type Resource, type Span } from '../../../manifests/index.ts';

interface Unfilled {
  readonly name: string;
  readonly why: string;
  /** In the file as it is written, and as it is filled in. */
  readonly span: Span;
  readonly at: Span;
}

/** What the files of one command were filled in with. */
export interface Filling {
  readonly event: string;
  readonly values: ReadonlyMap<string, string>;
  /** The names of the placeholders that the files hold. */
  readonly names: Set<string>;
  /** Those that have no value. Something stands in for each, so that the files can still be read and checked. */
  readonly unfilled: Unfilled[];
  /** Why each PipelineRun would not be started by the event, by its name. */
  readonly passedOver: Map<string, string>;
}

/** A file with its placeholders filled in. Every line is where it was. */
export class FilledSource extends Source {
  readonly filling: Filling;

  constructor(name: string, text: string, filling: Filling) {
    super(name, text);
    this.filling = filling;
  }
}

export function fillingOf(resources: readonly Resource[]): Filling | undefined {
  for (const { node } of resources) if (node.source instanceof FilledSource) return node.source.filling;
  return undefined;
}

/** It is in a `.tekton` folder or has the annotations, and is no export of a run that has been through it all. */
export function isAsCodeFile({ name, text }: Source): boolean {
  if (text.includes(AS_CODE)) return !text.includes(`${AS_CODE}state`);
  return resolve(name).includes(`${sep}.tekton${sep}`);
}
