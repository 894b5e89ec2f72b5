import { formatTime, type RunIdentity } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { infoOf } from '../model/journal.ts';
import { podNameOf } from '../model/node-name.ts';
import { projectNodes } from './nodes.ts';

/** `workflow.failures`: a JSON list inside a JSON string, or `"null"` if nothing failed. */
export function failuresOf(run: RunIdentity, root: NodeRecord): string {
  const entrypoint = root.children.filter((node) => infoOf(node).hookOf === undefined);
  const failures = projectNodes(run, entrypoint)
    .filter(({ phase }) => phase === 'Failed' || phase === 'Error')
    .sort((a, b) => (a.name.text < b.name.text ? -1 : 1))
    .map(({ name, displayName, message = '', info, phase, finishedAt }) => {
      const templateName = info?.template ?? info?.templateRef?.template ?? '';
      const podName = podNameOf(name, templateName, run);
      return {
        displayName,
        message,
        templateName,
        phase,
        podName,
        finishedAt: finishedAt ? formatTime(finishedAt) : null,
      };
    });
  return JSON.stringify(JSON.stringify(failures.length > 0 ? failures : null));
}
