// Turns schemas into JSON Schema (draft 7, which editors know best), by the shapes that they carry.
import type { JsonObject } from './nodes.ts';
import { metadataSchema } from './resource.ts';
import type { Schema, Shape } from './schema.ts';

export interface KindSchema {
  readonly apiVersions: readonly string[];
  readonly kind: string;
  readonly spec: Schema<unknown>;
  /** The spec is rewritten before it is decoded, so it may have fields that the schema lacks, or lack some that it needs. */
  readonly isLoose?: boolean;
}

/** Other kinds pass, since a file may hold them too. */
export function jsonSchemaOf(kinds: readonly KindSchema[]): JsonObject {
  const definitions: Record<string, JsonObject> = {};
  const [strict, loose] = [describer(definitions, false), describer(definitions, true)];
  const cases = kinds.map(({ apiVersions, kind, spec, isLoose }) => ({
    if: { properties: { apiVersion: { enum: apiVersions }, kind: { const: kind } }, required: ['apiVersion', 'kind'] },
    // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
    then: {
      properties: { metadata: strict(metadataSchema), spec: (isLoose ? loose : strict)(spec) },
      required: ['spec'],
    },
  }));
  const suggesting = (values: readonly string[]) => ({ anyOf: [{ enum: [...new Set(values)] }, { type: 'string' }] });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Tekton and Argo Workflows resources',
    type: 'object',
    properties: {
      apiVersion: suggesting(kinds.flatMap(({ apiVersions }) => apiVersions)),
      kind: suggesting(kinds.map(({ kind }) => kind)),
    },
    allOf: cases,
    definitions,
  };
}

/** Each object is defined once, which also ends the recursion of those that contain themselves. */
function describer(definitions: Record<string, JsonObject>, isLoose: boolean) {
  const names = new Map<Shape, string>();
  const describe = ({ shape }: Schema<unknown>): JsonObject => {
    switch (shape?.kind) {
      case undefined:
        return {};
      case 'scalar':
        return { type: [...shape.types, 'null'] };
      case 'choice':
        return { enum: [...shape.choices, null] };
      case 'list':
        return { type: ['array', 'null'], items: describe(shape.item) };
      case 'dictionary':
        return { type: ['object', 'null'], additionalProperties: describe(shape.value) };
      case 'either':
        return { anyOf: shape.schemas().map(describe) };
      case 'like':
        return describe(shape.schema());
      case 'object':
        return { $ref: `#/definitions/${names.get(shape) ?? define(shape)}` };
    }
  };
  const define = (shape: Extract<Shape, { kind: 'object' }>): string => {
    const name = `${isLoose ? 'loose' : 'object'}${names.size}`;
    names.set(shape, name);
    const properties = Object.fromEntries(Object.entries(shape.fields).map(([field, each]) => [field, describe(each)]));
    const limits = { required: shape.required.length > 0 ? shape.required : undefined, additionalProperties: false };
    definitions[name] = { type: ['object', 'null'], properties, ...(isLoose ? {} : limits) };
    return name;
  };
  return describe;
}
