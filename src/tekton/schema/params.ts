import { checkUnique, namedList } from '../../dialect/index.ts';
import { isScalar, s, spanOf, Text, toJson, type Located, type Report } from '../../manifests/index.ts';
import { nameLike, unlessEmpty } from './fields.ts';

export type ValueType = 'string' | 'array' | 'object';

/** A value as it is written, with its references still in it. */
export type WrittenValue =
  | { readonly type: 'string'; readonly text: Text }
  | { readonly type: 'array'; readonly items: readonly Text[] }
  | { readonly type: 'object'; readonly entries: ReadonlyMap<string, Text> };

/** As in Tekton, anything nested deeper than an array or an object of text is a string of JSON. */
export const writtenValue: s.Schema<WrittenValue> = (node, report, field) => {
  if (isScalar(node)) return { type: 'string', text: s.scalarText(node, report, field) ?? new Text('', node) };
  if (node.kind === 'sequence' && node.items.every(isScalar)) {
    return { type: 'array', items: s.list(s.scalarText)(node, report, field) ?? [] };
  }
  if (node.kind === 'mapping' && [...node.entries.values()].every(({ value }) => isScalar(value))) {
    return { type: 'object', entries: s.dictionary(s.scalarText)(node, report, field) ?? new Map() };
  }
  return { type: 'string', text: new Text(JSON.stringify(toJson(node)), node) };
};

const param = s.convert(s.object({ name: s.text, value: writtenValue }, ['name']), (given) => {
  const value: WrittenValue = given.value ?? { type: 'string', text: new Text('', given.name.span) };
  return { ...given, value };
});
export const params = namedList('param', param);
export type Param = s.Infer<typeof param>;

const valueType = unlessEmpty(s.oneOf('string', 'array', 'object'));
const property = s.object({ type: unlessEmpty(s.oneOf('string')) });
const properties = s.dictionary(
  s.shaped({ kind: 'either', schemas: () => [property, s.scalarText] }, (node, report, field) =>
    isScalar(node) ? {} : property(node, report, field),
  ),
);

interface Declaration extends Located {
  readonly name: Text;
  readonly type?: ValueType;
  readonly properties?: ReadonlyMap<string, unknown>;
}

function typeOf(declared: Declaration, implied: ValueType, report: Report): ValueType {
  const type = declared.type ?? (declared.properties ? 'object' : implied);
  if (type === 'object' && !declared.properties) {
    const message = `"${declared.name.value}" is an object, so it needs "properties"`;
    report.error('missing-field', declared.name.span, message, 'list its keys there, each as KEY: {type: string}');
  }
  return type;
}

const OBJECT_NAME = /^[_a-z][\w-]*$/i;
const paramFields = {
  name: nameLike(/^[_a-z][\w.-]*$/i, 'use letters, digits, "-", "_" and ".", and start with a letter or "_"'),
  description: s.prose,
  type: valueType,
  properties,
  default: writtenValue,
  enum: s.list(s.text),
};

const paramSpec = s.convert(s.object(paramFields, ['name']), (spec, report) => {
  const { name, default: fallback, enum: choices = [] } = spec;
  const type = typeOf(spec, fallback?.type ?? 'string', report);
  if (fallback && fallback.type !== type) {
    const message = `param "${name.value}" is ${aValueOf(type)}, but its default is ${aValueOf(fallback.type)}`;
    report.error('wrong-type', spanOf(spec, 'default'), message);
  }
  for (const key of type === 'object' ? [name.value, ...(spec.properties?.keys() ?? [])] : []) {
    if (OBJECT_NAME.test(key)) continue;
    const rule = 'use letters, digits, "-" and "_", and start with a letter or "_"';
    report.error('invalid-name', name.span, `"${key}" can't name an object param or one of its keys`, rule);
  }
  if (choices.length > 0 && type !== 'string') {
    report.error('conflict', spanOf(spec, 'enum'), 'only a string param can have an "enum"');
  }
  checkUnique('the choice', choices, report);
  return { ...spec, type };
});
export const paramSpecs = namedList('param', paramSpec);
export type ParamSpec = s.Infer<typeof paramSpec>;

const resultFields = {
  name: nameLike(
    /^(?:[a-z\d][\w.-]*)?[a-z\d]$/i,
    'use letters, digits, "-", "_" and ".", with a letter or digit at each end',
  ),
  description: s.prose,
  type: valueType,
  properties,
};
const typed = <T extends Declaration>(spec: T, report: Report) => ({ ...spec, type: typeOf(spec, 'string', report) });

export const stepResults = s.list(s.convert(s.object(resultFields, ['name']), typed));
export const taskResults = s.list(
  s.convert(s.object({ ...resultFields, value: unlessEmpty(s.text) }, ['name']), typed),
);
export const pipelineResults = s.list(
  s.object({ name: s.text, description: s.prose, type: valueType, value: writtenValue }, ['name', 'value']),
);
export type ResultSpec = s.Infer<typeof stepResults>[number];

export function aValueOf(type: ValueType): string {
  return type === 'string' ? 'a string' : `an ${type}`;
}
