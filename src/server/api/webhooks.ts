// An event starts a workflow for each WorkflowEventBinding of its namespace whose selector it meets.
import type { Data } from '../../expr/variables.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';
import type { Definition } from '../backend.ts';
import { jsonOf } from '../http/body.ts';
import { flagAt, objectAt, objectsAt, textAt, withMetadata } from '../json.ts';
import { manifestOf } from '../manifest.ts';
import { Refusal } from '../refusal.ts';
import { runFrom } from '../run-from.ts';
import { namespaceOf, type Call } from './request.ts';

const BINDING_LABEL = 'workflows.argoproj.io/workflow-event-binding';

type Evaluate = (source: string, what: string) => Data;

export async function receiveEvent(c: Call): Promise<Response> {
  const { backend } = c.var;
  const namespace = namespaceOf(c);
  const headers = Object.entries(c.req.header()).filter(([name]) => name.startsWith('x-'));
  const evaluate = await evaluatorFor({
    namespace,
    discriminator: c.req.param('discriminator') ?? '',
    metadata: Object.fromEntries(headers.map(([name, value]) => [name, [value]])),
    payload: (await jsonOf(c)) as Data,
  });

  // One binding's fault doesn't keep the event from the others.
  const faults: Refusal[] = [];
  for (const binding of (await backend.definitions.list('WorkflowEventBinding', { namespace })).items) {
    try {
      const workflow = workflowFor(binding, evaluate);
      if (workflow) await backend.runs.submit(namespace, manifestOf(workflow));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.push(new Refusal(error.reason, `WorkflowEventBinding "${binding.name}": ${error.message}`));
    }
  }
  if (faults[0]) throw new Refusal(faults[0].reason, faults.map(({ message }) => message).join('\n'));
  return c.json({});
}

async function evaluatorFor(event: Readonly<Record<string, Data>>): Promise<Evaluate> {
  const { compile, flatVariables } = await import('../../expr/index.ts');
  const variables = flatVariables(event);
  return (source, what) => {
    try {
      return compile(source).data(variables);
    } catch (error) {
      throw new Refusal('invalid', `${what} can't be evaluated: ${errorMessage(error)}`);
    }
  };
}

function workflowFor({ name, namespace, resource }: Definition, evaluate: Evaluate): JsonObject | undefined {
  const spec = objectAt(resource, 'spec');
  const isMet = evaluate(textAt(objectAt(spec, 'event'), 'selector'), 'its selector');
  if (typeof isMet !== 'boolean') throw new Refusal('invalid', 'its selector must give true or false');
  if (!isMet || !spec.submit) return undefined;

  const submit = objectAt(spec, 'submit');
  const metadata = objectAt(submit, 'metadata');
  const computed = (parent: JsonObject, key: string): string => {
    const value = parent[key] ? evaluate(textAt(parent, key), `"${key}"`) : '';
    if (typeof value === 'string') return value;
    throw new Refusal('invalid', `"${key}" must give a string`);
  };
  const allComputed = (map: JsonObject) => Object.fromEntries(Object.keys(map).map((key) => [key, computed(map, key)]));
  const template = objectAt(submit, 'workflowTemplateRef');
  const kind = flagAt(template, 'clusterScope') ? 'ClusterWorkflowTemplate' : 'WorkflowTemplate';
  const workflow = runFrom(
    { kind, name: textAt(template, 'name'), resource: {} },
    {
      name: computed(metadata, 'name'),
      generateName: computed(metadata, 'generateName'),
      labels: { ...allComputed(objectAt(metadata, 'labels')), [BINDING_LABEL]: name },
      annotations: allComputed(objectAt(metadata, 'annotations')),
      params: new Map(
        objectsAt(objectAt(submit, 'arguments'), 'parameters').map((each) => parameterOf(each, evaluate)),
      ),
    },
  );
  return withMetadata(workflow, { namespace });
}

function parameterOf(parameter: JsonObject, evaluate: Evaluate): [string, string] {
  const name = textAt(parameter, 'name');
  const source = textAt(objectAt(parameter, 'valueFrom'), 'event');
  const value = source === '' ? parameter.value : evaluate(source, `parameter "${name}"`);
  if (value === undefined) throw new Refusal('invalid', `parameter "${name}" needs a value, or valueFrom.event`);
  const plain = (_: string, part: unknown) => (typeof part === 'bigint' ? Number(part) : part);
  return [name, typeof value === 'string' ? value : JSON.stringify(value, plain)];
}
