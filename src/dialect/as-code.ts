// What Pipelines-as-Code reads from a PipelineRun's annotations.
import type { Report, Resource, Text } from '../manifests/index.ts';

export const AS_CODE = 'pipelinesascode.tekton.dev/';

/** What `{{ git_auth_secret }}` names. It always exists, with whichever of its keys nobody supplied left empty. */
export const GIT_AUTH_SECRET = 'pac-gitauth';
export const GIT_AUTH_KEYS = ['.gitconfig', '.git-credentials', 'git-provider-token'];

/** It is waiting for an event. One that a cluster ran has the same annotations, and a `state` too. */
export function isAsCode({ annotations, labels }: Resource): boolean {
  const state = `${AS_CODE}state`;
  return (
    !annotations.has(state) && !labels.has(state) && [...annotations.keys()].some((key) => key.startsWith(AS_CODE))
  );
}

/** `a` or `[a, b]`. */
export function listIn({ value, span }: Text, report?: Report): string[] {
  const [, list] = /^\[(.*)\]$/s.exec(value.trim()) ?? [];
  const items = (list?.split(',') ?? [value]).map((item) => item.trim().replaceAll('&#44;', ','));
  if (items[0] && (list !== undefined || !/[[\]\s]/.test(value.trim()))) return items.filter(Boolean);
  report?.error('invalid-value', span, 'Pipelines-as-Code takes one value here, or a list of them as "[a, b]"');
  return [];
}

/** The hub names, URLs and paths of the Tasks or the Pipeline that a resource's annotations name. */
export function annotatedIn({ annotations }: Resource, kind: string, report?: Report) {
  const pattern = kind === 'Task' ? /^task(?:-\d+)?$/ : /^pipeline$/;
  return [...annotations]
    .filter(([key]) => key.startsWith(AS_CODE) && pattern.test(key.slice(AS_CODE.length)))
    .flatMap(([, text]) => listIn(text, report).map((address) => ({ address, span: text.span })));
}

export function isRepositoryPath(address: string): boolean {
  return address.includes('/') && !address.includes('://');
}
