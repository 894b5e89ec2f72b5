import { firstErrorIn, nonEmpty } from '../../dialect/index.ts';
import {
  DiagnosticError,
  parseDocuments,
  Report,
  Source,
  spanOf,
  Text,
  toJson,
  type Json,
} from '../../manifests/index.ts';
import { resourceAction } from '../model/settings.ts';
import { resolveString } from '../references/resolve.ts';
import { compileJq, compileJsonPath, parseConditions, parseFlags, ResourceFault } from '../resource/index.ts';
import type { Bodies } from '../schema/template.ts';
import type { Activation } from './context.ts';
import { catchingFaults } from './outcomes.ts';
import { podSpecOf } from './pod/spec.ts';
import { outputParameter } from './values/outputs.ts';

/** All that the template says, with its tags filled in. Throws what is wrong with it before anything is done. */
export function readRequest(activation: Activation, resource: Bodies['resource']) {
  const { template, bindings, callerBindings, run } = activation;
  const string = (text: Text | undefined) => (text ? resolveString(text, bindings) : '');
  const at = <T>(span: Text['span'], work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw error instanceof ResourceFault ? new DiagnosticError('invalid-value', span, error.message) : error;
    }
  };
  const read = <T>(text: Text | undefined, parse: (written: string) => T) =>
    text && at(text.span, () => parse(string(text)));
  const action = resourceAction(string(resource.action), resource.action.span);
  const mergeStrategy = string(resource.mergeStrategy);

  const outputs = (template.outputs?.parameters ?? []).map((spec) => ({
    spec,
    pick: read(spec.valueFrom?.jsonPath, compileJsonPath) ?? read(spec.valueFrom?.jqFilter, compileJq),
  }));
  const succeed = (objects: readonly Json[]) =>
    catchingFaults(() => {
      const subject = objects.length > 1 ? { apiVersion: 'v1', kind: 'List', items: objects } : objects[0];
      const parameters = outputs.flatMap(({ spec, pick }) => {
        const found = subject === undefined ? undefined : at(spec.name.span, () => pick?.(subject));
        return (
          outputParameter(spec, found ?? ((spec.value ?? spec.valueFrom?.default) ? undefined : ''), bindings) ?? []
        );
      });
      return {
        phase: 'succeeded',
        result: { outputs: { parameters: nonEmpty(parameters) } },
      };
    });

  const common = { ...callerBindings, ...bindings };
  const named =
    (template.executor ?? run.workflow.spec.executor)?.serviceAccountName ??
    podSpecOf(activation, common).serviceAccountName;
  return {
    account: (named && resolveString(named, common)) || 'default',
    order: {
      action,
      mergeStrategy,
      ...at(spanOf(resource, 'flags'), () => parseFlags((resource.flags ?? []).map(string))),
    },
    manifest: string(resource.manifest),
    manifestFrom: string(resource.manifestFrom?.artifact.name),
    conditions: {
      success: read(resource.successCondition, parseConditions) ?? [],
      failure: read(resource.failureCondition, parseConditions) ?? [],
    },
    succeed,
  };
}

export function documentsIn(manifest: string): Json[] {
  const report = new Report();
  const documents = parseDocuments(new Source('manifest', `${manifest}\n`), report);
  const fault = firstErrorIn(report);
  if (fault)
    throw new ResourceFault(
      `line ${fault.span.source.positionOf(fault.span.start).line} of the manifest: ${fault.message}`,
    );
  return documents.flatMap((node) => (node.kind === 'null' ? [] : [toJson(node)]));
}
