import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, type Text } from '../../../manifests/index.ts';
import { metadataOf } from '../../model/metadata.ts';
import { shown, type Bindings } from '../../references/bindings.ts';
import { definitionOf } from '../../references/parameters.ts';
import { evaluate, resolveContent, resolveString } from '../../references/resolve.ts';
import { Code } from '../../schema/texts.ts';
import type { Run } from '../context.ts';
import { Definitions } from './definitions.ts';

/** Resolves the workflow's parameters, labels and annotations, which may read one another. */
export async function bindWorkflow(scope: Scope, { identity, workflow, config }: Run): Promise<Bindings> {
  const { spec, document } = workflow;
  const parameters = new Definitions(scope, 'parameters');
  const labels = new Definitions(scope, 'labels');
  const annotations = new Definitions(scope, 'annotations');
  const settings = new Definitions(scope, 'settings');
  const bindings: Bindings = {
    keepsUnresolved: document.keepsUnresolved,
    workflow: {
      ...identity,
      parameters,
      labels,
      annotations,
      priority: spec.priority?.toString(),
      get entrypoint() {
        return shown(settings.get('entrypoint') ?? '');
      },
      get serviceAccountName() {
        return shown(settings.get('serviceAccountName') ?? 'default');
      },
    },
  };
  for (const parameter of workflow.parameters) {
    const definition = definitionOf(parameter, bindings, config);
    if (definition) parameters.define(parameter.name.value, definition);
  }
  for (const name of ['entrypoint', 'serviceAccountName'] as const) {
    const text = spec[name];
    if (text) settings.define(name, { text, compute: () => resolveString(text, bindings) });
  }
  const metadata = metadataOf(workflow);
  for (const [definitions, texts] of [
    [labels, metadata.labels],
    [annotations, metadata.annotations],
  ] as const) {
    for (const [name, text] of texts) {
      definitions.define(name, {
        text,
        compute: () => (text instanceof Code ? labelFrom(text, bindings) : resolveContent(text, bindings)),
      });
    }
  }
  for (const definitions of [parameters, labels, annotations, settings]) await definitions.journal();
  return bindings;
}

function labelFrom(code: Text, bindings: Bindings): string {
  const value = evaluate(code, bindings, (expression, variables) => expression.data(variables));
  if (typeof value === 'string') return value;
  throw new DiagnosticError('wrong-type', code.span, "a label's expression must give a string", 'wrap it in string(…)');
}
