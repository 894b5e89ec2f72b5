import { mapTexts } from '../../../manifests/index.ts';
import { resolveString } from '../../references/resolve.ts';
import { Literal } from '../../schema/texts.ts';
import type { Activation } from '../context.ts';

const isSet = (value: unknown) =>
  value instanceof Map ? value.size > 0 : Array.isArray(value) ? value.length > 0 : value !== undefined;

/** The pod's settings that only a cluster reads, before any patch. As upstream has it, the nearest replaces the others whole. */
export function clusterSettings({ run, template, enclosing }: Activation): object {
  const { spec: workflow } = run.workflow;
  const nearest = (field: 'schedulerName' | 'automountServiceAccountToken' | 'podResources' | 'resourceClaims') =>
    [template[field], workflow[field]].find(isSet);
  const inherited = (field: 'nodeSelector' | 'affinity' | 'tolerations') => {
    if (isSet(template[field])) return template[field];
    if (!enclosing || !isSet(enclosing.template[field])) return workflow[field];
    return mapTexts(
      enclosing.template[field],
      (text) => new Literal(resolveString(text, enclosing.bindings), text.span),
    );
  };
  return {
    nodeSelector: inherited('nodeSelector'),
    affinity: inherited('affinity'),
    tolerations: inherited('tolerations'),
    schedulerName: nearest('schedulerName'),
    automountServiceAccountToken: nearest('automountServiceAccountToken'),
    resources: nearest('podResources'),
    resourceClaims: nearest('resourceClaims'),
    priorityClassName: template.priorityClassName ?? workflow.podPriorityClassName,
    priority: template.priority ?? workflow.podPriority,
    hostNetwork: workflow.hostNetwork,
    dnsPolicy: workflow.dnsPolicy,
    dnsConfig: workflow.dnsConfig,
  };
}
