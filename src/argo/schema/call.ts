// How a step, a task or a hook calls a template.
import { isScalar, s, Text, type Node } from '../../manifests/index.ts';
import { ignored } from './rules.ts';
import { code, setting } from './texts.ts';
import { valuesSchema } from './values.ts';

const calleeFields = {
  template: setting,
  templateRef: s.object(
    {
      name: s.text,
      template: s.text,
      clusterScope: s.boolean,
      runtimeResolution: ignored('a name with a tag in it is always looked up during the run'),
    },
    ['name', 'template'],
  ),
  arguments: valuesSchema,
};

const hookSchema = s.object({ ...calleeFields, expression: code });
export const hooksSchema = s.dictionary(hookSchema);

/** A `Text` is a JSON string. A plain string is any other scalar as JSON spells it, so no number loses a digit. */
export type ItemSpec = Text | string | readonly ItemSpec[] | ReadonlyMap<string, ItemSpec>;

function itemOf(node: Node): ItemSpec {
  if (node.kind === 'string') return new Text(node.text, node, true);
  if (isScalar(node)) return node.kind === 'null' ? 'null' : node.text;
  if (node.kind === 'sequence') return node.items.map(itemOf);
  return new Map([...node.entries].map(([key, { value }]) => [key, itemOf(value)]));
}

const sequenceSchema = s.object({ count: setting, start: setting, end: setting, format: setting });

export const stepFields = {
  ...calleeFields,
  name: s.text,
  when: setting,
  withItems: s.list(itemOf),
  withParam: setting,
  withSequence: sequenceSchema,
  continueOn: s.object({ failed: s.boolean, error: s.boolean }),
  onExit: setting,
  hooks: hooksSchema,
};

export const taskFields = { ...stepFields, depends: setting, dependencies: s.list(s.text) };

export type Hook = s.Infer<typeof hookSchema>;
export type Sequence = s.Infer<typeof sequenceSchema>;
