import { keyRefSchema } from '../../dialect/index.ts';
import { s } from '../../manifests/index.ts';
import { artifactSchema } from './artifact.ts';
import { checkName, empty, wellNamed } from './rules.ts';
import { code, pointer, setting } from './texts.ts';

const parameterSchema = s.checked(
  s.object(
    {
      name: s.text,
      value: s.scalarText,
      default: s.scalarText,
      enum: s.list(s.prose),
      description: s.prose,
      globalName: setting,
      valueFrom: s.object({
        path: setting,
        parameter: pointer,
        expression: code,
        configMapKeyRef: keyRefSchema,
        supplied: empty,
        default: s.scalarText,
        jsonPath: setting,
        jqFilter: setting,
        event: code,
      }),
    },
    ['name'],
  ),
  ({ globalName }, report) => globalName && checkName(globalName, 'value', report),
);

const valueFields = {
  parameters: wellNamed('parameter', parameterSchema, 'value'),
  artifacts: wellNamed('artifact', artifactSchema, 'value'),
};

/** Arguments and inputs. They are paired by name, so unlike those of outputs their names can't hold tags. */
export const valuesSchema = s.checked(s.object(valueFields), ({ parameters = [], artifacts = [] }, report) => {
  for (const { name } of [...parameters, ...artifacts]) {
    if (name.value.includes('{{') && name.value.includes('}}'))
      report.error('invalid-name', name.span, "the name of an input or argument can't hold a tag");
  }
});
export const outputsSchema = s.object({ ...valueFields, result: s.unread, exitCode: s.unread });

export type Parameter = s.Infer<typeof parameterSchema>;
export type Values = s.Infer<typeof valuesSchema>;

export function named<T extends { readonly name: { readonly value: string } }>(
  items: readonly T[] | undefined,
  name: string,
): T | undefined {
  return items?.find((item) => item.name.value === name);
}
