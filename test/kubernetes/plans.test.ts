// What only a real pod can honour reaches its plan. No cluster is needed to see that.
import { describe, expect, test } from 'vitest';
import { runAsOnCluster } from '../support/cluster-run.ts';

const TASK_RUN = `
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: run, labels: {team: a}}
spec:
  params: [{name: zone, value: north}]
  workspaces:
    - name: data
      volumeClaimTemplate:
        metadata: {labels: {keep: "no"}, creationTimestamp: null}
        spec: {storageClassName: fast, resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: seed}}
    - {name: vault, subPath: x, csi: {driver: vault, readOnly: true}}
  taskRunTemplate:
    serviceAccountName: builder
    podTemplate:
      nodeSelector: {zone: $(params.zone)}
      securityContext: {fsGroup: 7, runAsNonRoot: true}
  taskRunSpecs:
    - pipelineTaskName: a
      podTemplate: {tolerations: [{key: k, operator: Exists, tolerationSeconds: 5}], hostNetwork: true}
      computeResources: {requests: {cpu: "1", memory: 1Ki}, limits: {cpu: "2"}}
  pipelineSpec:
    workspaces: [{name: data}, {name: vault}]
    tasks:
      - name: a
        workspaces: [{name: data}, {name: vault}]
        taskSpec:
          workspaces: [{name: data}, {name: vault}]
          volumes:
            - {name: fast, emptyDir: {medium: Memory}}
            - {name: own, ephemeral: {volumeClaimTemplate: {kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce]}}}}
          steps:
            - image: i
              script: echo $(workspaces.data.claim)
              env:
                - {name: UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
                - {name: KEY, valueFrom: {secretKeyRef: {name: elsewhere, key: k}}}
              securityContext: {capabilities: {drop: [ALL]}, privileged: false}
              volumeMounts: [{name: fast, mountPath: /fast, mountPropagation: None}]
            - {image: i, command: ["true"]}
          sidecars:
            - {name: s, image: i, ports: [{containerPort: 80}], livenessProbe: {tcpSocket: {port: 80}}}
`;

describe('Tekton', () => {
  test('nothing is said of fields that a cluster honours, or of a Secret that it may have', async () => {
    const { told } = await runAsOnCluster(TASK_RUN);
    expect(told.filter((line) => !line.includes('ServiceAccount'))).toEqual([]);
  });

  test("the pod has the run's settings, joined and resolved", async () => {
    const [{ cluster }] = (await runAsOnCluster(TASK_RUN)).plans;
    expect(cluster.serviceAccountName).toBe('builder');
    expect(cluster.metadata.labels).toMatchObject({ team: 'a', 'tekton.dev/taskRun': 'run-a' });
    expect(cluster.spec).toEqual({
      nodeSelector: { zone: 'north' },
      securityContext: { fsGroup: 7, runAsNonRoot: true },
      tolerations: [{ key: 'k', operator: 'Exists', tolerationSeconds: 5 }],
      hostNetwork: true,
    });
  });

  test("containers keep their fields, and steps share the task's requests", async () => {
    const [{ containers, sidecars }] = (await runAsOnCluster(TASK_RUN)).plans;
    expect(containers[0].cluster).toEqual({
      securityContext: { capabilities: { drop: ['ALL'] }, privileged: false },
      resources: { requests: { cpu: '500m', memory: '512' }, limits: { cpu: '2' } },
    });
    expect(containers[0].env[0].cluster).toEqual({ fieldRef: { fieldPath: 'metadata.uid' } });
    expect(containers[0].mounts.find(({ path }) => path === '/fast').cluster).toEqual({ mountPropagation: 'None' });
    expect(sidecars[0].cluster).toEqual({ ports: [{ containerPort: 80 }], livenessProbe: { tcpSocket: { port: 80 } } });
  });

  test("a sidecar's restartPolicy is named, and not passed to an ordinary container", async () => {
    const { told, plans } = await runAsOnCluster(TASK_RUN.replace('{name: s,', '{name: s, restartPolicy: Always,'));
    expect(told).toContainEqual(expect.stringContaining('warning: "restartPolicy" is ignored'));
    expect(plans[0].sidecars[0].cluster).not.toHaveProperty('restartPolicy');
  });

  test('volumes keep their sources, and claims their templates', async () => {
    const [{ volumes }] = (await runAsOnCluster(TASK_RUN)).plans;
    const { claim } = volumes.find(({ kind }) => kind === 'claim');
    expect(volumes.flatMap(({ cluster }) => cluster ?? [])).toEqual([
      {
        claimTemplate: {
          metadata: { name: claim, labels: { keep: 'no' } },
          spec: {
            storageClassName: 'fast',
            resources: { requests: { storage: '1Gi' } },
            dataSource: { kind: 'PersistentVolumeClaim', name: 'seed' },
          },
        },
      },
      { source: { csi: { driver: 'vault', readOnly: true } } },
      { source: { emptyDir: { medium: 'Memory' } } },
      { source: { ephemeral: { volumeClaimTemplate: { spec: { accessModes: ['ReadWriteOnce'] } } } } },
    ]);
  });

  test('without a cluster the same storage is refused', async () => {
    expect((await runAsOnCluster(TASK_RUN, { onCluster: false })).told.join()).toContain(`"csi" can't run here`);
  });

  test('a reference that is wrong in such a field stops the run before it starts', async () => {
    const { told } = await runAsOnCluster(TASK_RUN.replace('$(params.zone)', '$(params.zoen)'));
    expect(told.filter((line) => line.startsWith('error'))).toEqual([expect.stringContaining('zoen')]);
  });
});

const WORKFLOW = `
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: wf}
spec:
  entrypoint: main
  serviceAccountName: runner
  nodeSelector: {from: workflow}
  tolerations: [{key: workflow}]
  podPriorityClassName: low
  dnsPolicy: Default
  automountServiceAccountToken: false
  podMetadata: {labels: {run: "{{workflow.name}}"}}
  podGC: {strategy: OnPodSuccess}
  retryStrategy: {limit: 0, affinity: {nodeAntiAffinity: {}}}
  volumeClaimTemplates: [{metadata: {name: work}, spec: {accessModes: [ReadWriteOnce]}}]
  templates:
    - name: main
      inputs: {parameters: [{name: pool, value: big}]}
      nodeSelector: {from: "{{inputs.parameters.pool}}"}
      steps: [[{name: a, template: inherits}], [{name: b, template: own}]]
    - name: inherits
      container: {image: i, volumeMounts: [{name: work, mountPath: /work}]}
    - name: own
      nodeSelector: {from: template}
      priorityClassName: high
      pendingTimeout: 30s
      podSpecPatch: |
        nodeSelector: {and: patch}
        runtimeClassName: gvisor
        volumes: [{name: share, nfs: {server: 127.0.0.1, path: /}}]
        containers:
          - {name: main, resources: {limits: {cpu: 1}}}
          - {name: wait, resources: {limits: {memory: 64Mi}}}
      container: {image: i, tty: true, resources: {limits: {memory: 1Gi}}, volumeMounts: [{name: share, mountPath: /s}]}
`;

describe('Argo', () => {
  const common = { tolerations: [{ key: 'workflow' }], dnsPolicy: 'Default', automountServiceAccountToken: false };

  test('a pod is scheduled as the template around it says, and else as the workflow does', async () => {
    const [{ cluster, volumes }] = (await runAsOnCluster(WORKFLOW)).plans;
    expect(cluster.spec).toEqual({ ...common, nodeSelector: { from: 'big' }, priorityClassName: 'low' });
    expect(cluster).toMatchObject({
      serviceAccountName: 'runner',
      metadata: { labels: { run: 'wf', 'workflows.argoproj.io/workflow': 'wf' } },
    });
    expect(volumes[0].cluster.claimTemplate).toEqual({
      metadata: { name: 'wf-work' },
      spec: { accessModes: ['ReadWriteOnce'] },
    });
  });

  test("a template's own settings come first, and its patch lies over them", async () => {
    const [, { cluster, containers, volumes }] = (await runAsOnCluster(WORKFLOW)).plans;
    const own = {
      nodeSelector: { from: 'template', and: 'patch' },
      priorityClassName: 'high',
      runtimeClassName: 'gvisor',
    };
    expect(cluster.spec).toEqual({ ...common, ...own });
    expect(cluster).toMatchObject({ pendingTimeoutMs: 30_000, helpers: { resources: { limits: { memory: '64Mi' } } } });
    expect(containers[0].cluster).toEqual({ tty: true, resources: { limits: { memory: '1Gi', cpu: '1' } } });
    expect(volumes[0].cluster).toEqual({ source: { nfs: { server: '127.0.0.1', path: '/' } } });
  });

  test.each(['restartPolicy', 'serviceAccount'])("a patch's %s is named as ignored", async (field) => {
    const { told } = await runAsOnCluster(WORKFLOW.replace('runtimeClassName:', `${field}:`));
    expect(told).toContainEqual(expect.stringContaining(`warning: "${field}" is ignored`));
  });

  test('a manifest in an artifact is refused before the run by the controller, and by it alone', async () => {
    const yaml = `${WORKFLOW.replace('template: own', 'template: maker')}
    - name: maker
      inputs: {artifacts: [{name: m, path: /m, raw: {data: "kind: Pod"}}]}
      resource: {action: create, manifestFrom: {artifact: {name: m}}}`;
    const refusal = expect.stringContaining(`error: "manifestFrom" can't run here`);
    expect((await runAsOnCluster(yaml)).told).toContainEqual(refusal);
    expect((await runAsOnCluster(yaml, { withoutController: true })).told).not.toContainEqual(refusal);
  });

  test.each([
    [{}, []],
    [{ withoutController: true }, ['notice: "podGC" has no effect without the controller']],
  ])('what has no effect is named, with %j', async (options, more) => {
    const ignored = 'warning: "affinity" is ignored: a retry may run on any node';
    expect((await runAsOnCluster(WORKFLOW, options)).told).toEqual([...more, ignored]);
  });
});
