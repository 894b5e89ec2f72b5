import type { Text } from '../../../manifests/index.ts';
import type { Content, Frames, Named } from '../../references/bindings.ts';
import { resolveString } from '../../references/resolve.ts';
import { named } from '../../schema/values.ts';
import type { Activation } from '../context.ts';

/** The `.path` variables, as parts that a runtime which can't mount may move. */
export function pathsOf({ template: { inputs, outputs }, bindings }: Activation): NonNullable<Frames['paths']> {
  const of = <T extends { readonly name: Text }>(
    specs: readonly T[] = [],
    pathOf: (spec: T) => Text | undefined,
  ): Named<Content> => ({
    keys: () => specs.filter(pathOf).map(({ name }) => name.value),
    get(name) {
      const spec = named(specs, name);
      const path = spec && pathOf(spec);
      return path && [{ kind: 'path', path: resolveString(path, bindings) }];
    },
  });
  return {
    inputArtifacts: of(inputs?.artifacts, ({ path }) => path),
    outputArtifacts: of(outputs?.artifacts, ({ path }) => path),
    outputParameters: of(outputs?.parameters, ({ valueFrom }) => valueFrom?.path),
  };
}
