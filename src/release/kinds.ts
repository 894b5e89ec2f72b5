import type { ResourceType } from '../kubernetes/index.ts';

interface Column {
  readonly name: string;
  readonly type: 'string' | 'date' | 'boolean';
  readonly jsonPath: string;
}

/** A kind that the release defines. Names, scopes and stored versions are upstream's, so that its objects carry over. */
export interface Kind {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  /** The stored one first. */
  readonly versions: readonly [string, ...string[]];
  /** A run or schedule, whose status the controller writes; a definition, which it reads; or its own record. */
  readonly role: 'run' | 'definition' | 'internal';
  readonly shortNames?: readonly string[];
  readonly clusterWide?: boolean;
  /** Argo's have none, since its clients write a workflow's status along with its spec. */
  readonly hasStatusSubresource?: boolean;
  readonly columns?: readonly Column[];
}

const column = (name: string, jsonPath: string, type: Column['type'] = 'string'): Column => ({ name, type, jsonPath });
const SUCCEEDED = '.status.conditions[?(@.type=="Succeeded")]';

const tekton = (kind: string, versions: Kind['versions'], more: Partial<Kind> = {}): Kind => ({
  group: 'tekton.dev',
  kind,
  plural: `${kind.toLowerCase()}s`,
  versions,
  role: 'definition',
  hasStatusSubresource: true,
  ...more,
});

const argo = (kind: string, more: Partial<Kind>): Kind => ({
  group: 'argoproj.io',
  kind,
  plural: `${kind.toLowerCase()}s`,
  versions: ['v1alpha1'],
  role: 'definition',
  ...more,
});

const ALL_VERSIONS = ['v1', 'v1beta1', 'v1alpha1'] as const;
const TEKTON_RUN = {
  role: 'run',
  columns: [
    column('Succeeded', `${SUCCEEDED}.status`),
    column('Reason', `${SUCCEEDED}.reason`),
    column('StartTime', '.status.startTime', 'date'),
    column('CompletionTime', '.status.completionTime', 'date'),
  ],
} as const;

export const KINDS: readonly Kind[] = [
  tekton('Task', ALL_VERSIONS),
  tekton('Pipeline', ALL_VERSIONS),
  tekton('StepAction', ['v1beta1', 'v1alpha1']),
  tekton('ClusterTask', ['v1beta1', 'v1alpha1'], { clusterWide: true }),
  tekton('Condition', ['v1alpha1']),
  tekton('PipelineResource', ['v1alpha1']),
  tekton('TaskRun', ALL_VERSIONS, { ...TEKTON_RUN, shortNames: ['tr', 'trs'] }),
  tekton('PipelineRun', ALL_VERSIONS, { ...TEKTON_RUN, shortNames: ['pr', 'prs'] }),
  tekton('CustomRun', ['v1beta1'], TEKTON_RUN),
  argo('Workflow', {
    role: 'run',
    shortNames: ['wf'],
    columns: [
      column('Status', '.status.phase'),
      column('Age', '.status.startedAt', 'date'),
      column('Message', '.status.message'),
    ],
  }),
  argo('CronWorkflow', {
    role: 'run',
    shortNames: ['cwf', 'cronwf'],
    columns: [
      column('Schedules', '.spec.schedules'),
      column('Suspended', '.spec.suspend', 'boolean'),
      column('Last run', '.status.lastScheduledTime', 'date'),
      column('Age', '.metadata.creationTimestamp', 'date'),
    ],
  }),
  argo('WorkflowTemplate', { shortNames: ['wftmpl'] }),
  argo('ClusterWorkflowTemplate', { shortNames: ['clusterwftmpl', 'cwft'], clusterWide: true }),
  {
    group: 'windlass.dev',
    kind: 'JournalSegment',
    plural: 'journalsegments',
    versions: ['v1alpha1'],
    role: 'internal',
  },
];

export const definitionNameOf = ({ plural, group }: Kind) => `${plural}.${group}`;

/** A StepAction is the same in both its versions. */
export const needsConversion = ({ versions, kind }: Kind) => versions.length > 1 && kind !== 'StepAction';

export function storedTypeOf({ group, versions: [version], plural }: Kind): ResourceType {
  return { apiVersion: `${group}/${version}`, plural };
}
