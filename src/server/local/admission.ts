// What a server asks of resources, beyond being valid.
import { isSecret } from '../../dialect/index.ts';
import type { Power } from '../../engine/confinement.ts';
import { DIALECTS } from '../../engine/dialects.ts';
import {
  isLabelKey,
  isLabelValue,
  isObjectName,
  OBJECT_NAME_RULE,
  Report,
  type Resource,
} from '../../manifests/index.ts';
import { isDefinitionKind, isRunKind } from '../kinds.ts';
import { refuseWithheld } from './powers.ts';

export function checkOperatorsFiles(resources: readonly Resource[], withheld: readonly Power[], report: Report): void {
  refuseWithheld(
    resources.filter(({ kind }) => isDefinitionKind(kind.value)),
    withheld,
    report,
  );
  for (const resource of resources) {
    const { kind, name } = resource;
    if (isRun(resource))
      report.warning('nothing-to-run', kind.span, `a server's own files start no ${kind.value}`, 'submit it');
    else if (isDefinitionKind(kind.value) && !name)
      report.error('missing-field', kind.span, `a stored ${kind.value} needs a name`);
  }
}

export function isRun({ group, kind }: Resource): boolean {
  return DIALECTS.has(group) && isRunKind(kind.value);
}

/** Reports what a cluster would refuse, and gives false for what must not even be read. */
export function admits(resource: Resource, namespace: string, report: Report): boolean {
  const { kind, name, generateName } = resource;
  if (isSecret(resource)) {
    const hint = 'history keeps no Secrets, so the operator gives them to "windlass serve" in a file';
    report.error('invalid-value', kind.span, "a Secret can't be submitted", hint);
    return false;
  }
  const [text, whole] = name?.value ? [name, name.value] : [generateName, `${generateName?.value}x`];
  if (text && !isObjectName(whole))
    report.error('invalid-value', text.span, `"${text.value}" is not a name`, OBJECT_NAME_RULE);
  warnOfLabels(resource, report);
  if (isRun(resource) && resource.namespace && resource.namespace !== namespace)
    report.error(
      'invalid-value',
      kind.span,
      `this names the namespace "${resource.namespace}", but was sent to "${namespace}"`,
    );
  return true;
}

/** Only selectors suffer from such a label here, and a stored schedule may hold one. */
function warnOfLabels({ labels }: Resource, report: Report): void {
  const rule = 'use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';
  for (const [key, { value, span }] of labels) {
    if (!isLabelKey(key))
      report.warning('invalid-name', span, `on a cluster, "${key}" can't name a label`, `${rule}, after any DOMAIN/`);
    if (!isLabelValue(value))
      report.warning('invalid-value', span, `on a cluster, the label "${key}" can't be "${value}"`, rule);
  }
}
