import { mergeOver } from '../../dialect/index.ts';
import type { Template } from '../schema/template.ts';
import type { WorkflowSpec } from '../schema/workflow.ts';
import { BODIES, bodyOf, makesPod } from './bodies.ts';

const ABOUT_NO_POD = new Set([
  'inputs',
  'outputs',
  'annotations',
  'retryStrategy',
  'synchronization',
  'memoize',
  'metrics',
  'parallelism',
  'failFast',
  'timeout',
]);

/** Defaults for another kind of body, or for a pod that the template doesn't make, are left out. */
export function withDefaults(template: Template, { templateDefaults, retryStrategy }: WorkflowSpec): Template {
  const body = bodyOf(template);
  const applies = (field: string) =>
    BODIES.some((kind) => kind === field)
      ? field === body
      : field !== 'name' && (makesPod(template) || ABOUT_NO_POD.has(field));
  const defaults: Record<string, unknown> = { ...templateDefaults };
  for (const field of Object.keys(defaults)) if (!applies(field)) delete defaults[field];
  const merged = templateDefaults ? mergeOver(defaults, template) : template;
  return retryStrategy && !merged.retryStrategy ? { ...merged, retryStrategy } : merged;
}
