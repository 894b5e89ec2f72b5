import { namesOf, type Callee, type Output, type Step } from '../../dialect/index.ts';
import type { Text } from '../../manifests/index.ts';
import { bodyOf, refusalsOf, traitsOf } from '../model/bodies.ts';
import { MAIN } from '../model/template.ts';
import type { Callee as Found } from '../model/workflow.ts';
import type { Template } from '../schema/template.ts';

/** A template, apart from its calls. */
export function describeTemplate({ template, written }: Found, onCluster: boolean): Omit<Callee, 'calls'> {
  const type = bodyOf(template) ?? 'template';
  const kind = traitsOf(template).callee;
  const output = ({ value: name }: Text, type: Output['type'], hasDefault?: boolean): Output => ({
    name,
    type,
    hasDefault,
    from: kind === 'pod' ? { container: MAIN, name } : undefined,
  });
  // A pod's output that has a `value` is the template's own word, and nothing that a step could write.
  const parameters = template.outputs?.parameters?.filter(({ valueFrom }) => valueFrom ?? kind === 'group') ?? [];
  const [refusal] = traitsOf(template).whyNotRun ? refusalsOf(template, onCluster) : [];
  return {
    name: written.name?.value,
    kind,
    type,
    params: namesOf(template.inputs?.parameters),
    outputs: [
      ...parameters.map(({ name, valueFrom }) => output(name, 'string', valueFrom?.default !== undefined)),
      ...(template.outputs?.artifacts ?? []).map(({ name }) => output(name, 'artifact')),
    ],
    steps: kind === 'pod' ? stepsOf(template) : [],
    refusal,
  };
}

function stepsOf({ initContainers = [], containerSet, sidecars = [] }: Template): Step[] {
  const main = containerSet ? namesOf(containerSet.containers) : [MAIN];
  return [...namesOf(initContainers), ...main, ...namesOf(sidecars)].map((name) => ({
    name,
    container: name,
    outputs: [],
  }));
}
