import { argoKinds } from '../../argo/schema/kinds.ts';
import { jsonSchemaOf } from '../../manifests/json-schema.ts';
import { tektonKinds } from '../../tekton/schema/kinds.ts';
import { EXIT } from '../exit-status.ts';
import { printData } from '../terminal/data.ts';

const KINDS = { tekton: tektonKinds, argo: argoKinds };

export async function schema(dialect: keyof typeof KINDS | undefined): Promise<number> {
  await printData(jsonSchemaOf(dialect ? KINDS[dialect] : Object.values(KINDS).flat()), 'json');
  return EXIT.succeeded;
}
