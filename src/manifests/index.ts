// Reads YAML and JSON as Kubernetes does, keeps a span for every value, and collects and prints diagnostics.
//
// The way of a file is `files.ts`, `encoding.ts`, `documents.ts`, `yaml.ts`, `resource.ts` and then `library.ts`.
// A dialect decodes the nodes with `schema.ts`, and reports through `diagnostics.ts`.
export { asTyped } from './as-typed.ts';
export { instancesIn, mapTexts, ORIGIN, spanOf, textsIn, type Located, type Resolved } from './decoded.ts';
export { DiagnosticError, Report, type Diagnostic, type RuleCode } from './diagnostics.ts';
export { decodeSource, decodeText } from './encoding.ts';
export { readInputs, readSource, STANDARD_INPUT } from './files.ts';
export { filesUnder } from './folders.ts';
export { formatDiagnostic } from './format.ts';
export { isList, isObject, listAt, textAt, valueAt } from './json.ts';
export { Library } from './library.ts';
export { baseNameOf, isLabelKey, isLabelValue, isNamespaceName, isObjectName, OBJECT_NAME_RULE } from './names.ts';
export {
  entriesAt,
  isScalar,
  itemsAt,
  nodeAt,
  scalarAt,
  toJson,
  type Json,
  type JsonObject,
  type Mapping,
  type Node,
} from './nodes.ts';
export {
  decodeSpec,
  metadataSchema,
  readAllResources,
  readResources,
  resourcesOfKind,
  TEST_FILE,
  type Resource,
} from './resource.ts';
export * as s from './schema.ts';
export { placeOf, Source, spanNamed, type Span } from './source.ts';
export { didYouMean, nearest } from '../text/index.ts';
export { suppressionsIn, withoutSuppressed } from './suppressions.ts';
export { Text } from './text.ts';
export { parseDocuments } from './yaml.ts';
