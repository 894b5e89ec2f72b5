import { readResources, Source, type Report, type Resource } from '../../manifests/index.ts';

/** For what has no file. Places in messages are those in the object as indented JSON, under this name. */
export function readObject(name: string, object: object, report: Report): Resource | undefined {
  const source = new Source(name, `${JSON.stringify(object, null, 2)}\n`);
  return readResources({ source, discovered: false }, report)[0];
}
