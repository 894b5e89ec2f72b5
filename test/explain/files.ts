// Pipelines whose every value has a history, and ways to read an explanation.

export const RELEASE = `apiVersion: tekton.dev/v1
kind: Task
metadata: { name: build }
spec:
  params:
    - name: tag
    - { name: registry, default: registry.example }
  results: [{ name: image }]
  steps:
    - name: push
      image: busybox
      script: |
        echo pushing
        printf %s "$(params.registry)/app:$(params.tag)" > $(results.image.path)
---
apiVersion: tekton.dev/v1
kind: Pipeline
metadata: { name: release }
spec:
  params:
    - { name: env, default: staging }
    - { name: version }
    - { name: exit, default: "0" }
  tasks:
    - name: build
      taskRef: { name: build }
      params: [{ name: tag, value: v$(params.version) }]
    - name: test
      runAfter: [build]
      matrix:
        params: [{ name: os, value: [linux, mac] }]
      taskSpec:
        params: [{ name: os }]
        steps:
          - name: check
            image: busybox
            script: echo testing $(params.os); [ $(params.os) = linux ] || exit $(params.exit)
    - name: deploy
      runAfter: [test]
      when:
        - { input: $(params.env), operator: in, values: [production] }
      params: [{ name: image, value: $(tasks.build.results.image) }]
      taskSpec:
        params: [{ name: image }]
        results: [{ name: url }]
        steps:
          - { name: apply, image: busybox, script: "echo deploying $(params.image) to $(params.env); echo u > $(results.url.path)" }
    - name: announce
      params: [{ name: url, value: $(tasks.deploy.results.url) }]
      taskSpec:
        steps: [{ image: busybox, script: echo $(params.url) }]
`;

export const ROLLOUT = `apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: { name: tools }
spec:
  templates:
    - name: say
      inputs:
        parameters:
          - name: text
          - { name: exit, default: "0" }
      container: { image: busybox, command: [sh, -c, 'echo "$0"; exit {{inputs.parameters.exit}}', "{{inputs.parameters.text}}"] }
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: { name: rollout }
spec:
  entrypoint: main
  arguments:
    parameters:
      - { name: env, value: staging }
      - { name: exit, value: "0" }
  templates:
    - name: main
      dag:
        tasks:
          - { name: plan, template: plan }
          - name: warm
            depends: plan
            withParam: "{{tasks.plan.outputs.parameters.regions}}"
            templateRef: { name: tools, template: say }
            arguments:
              parameters:
                - { name: text, value: "warming {{item}}" }
                - { name: exit, value: "{{=item == 'us' ? workflow.parameters.exit : '0'}}" }
          - name: ship
            depends: warm
            template: ship
            arguments:
              parameters: [{ name: regions, value: "{{tasks.plan.outputs.parameters.regions}}" }]
    - name: plan
      memoize: { key: "plan-{{workflow.parameters.env}}", cache: { configMap: { name: plans } } }
      container: { image: busybox, command: [sh, -c, 'printf %s ''["eu","us"]'' > {{outputs.parameters.regions.path}}'] }
      outputs:
        parameters: [{ name: regions, valueFrom: { path: /tmp/regions } }]
    - name: ship
      inputs: { parameters: [{ name: regions }] }
      steps:
        - - name: deploy
            when: "{{workflow.parameters.env}} == production"
            templateRef: { name: tools, template: say }
            arguments:
              parameters: [{ name: text, value: "deploying to {{inputs.parameters.regions}}" }]
`;

/** The one line of a file that holds this text, counted from one. */
export function lineOf(file: string, text: string): number {
  const lines = file.split('\n').flatMap((line, index) => (line.includes(text) ? index + 1 : []));
  if (lines.length !== 1) throw new Error(`"${text}" is on ${lines.length} lines`);
  return lines[0]!;
}

/** A trace and all that it was made from, depth first, each as `[name, value, origin, line or option]`. */
export function chainOf({ name, value, origin, place, from }) {
  return [[name, value, origin, place?.line ?? place?.file], ...from.flatMap(chainOf)];
}

export function decisive({ reasons }) {
  return reasons.filter((reason) => reason.decisive);
}

export async function explained(user, ...words: string[]) {
  const { code, stdout, stderr } = await user.windlass('explain', ...words, '-o', 'json');
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
