# A staged rollout that needs only a shell. The build is cached by version, one rollout at a time may touch an
# environment, and production waits for an approval, which counts as "no" if nobody answers.
# With -p environment=production, this prints the command that approves:
#   windlass run examples/argo/rollout.yaml --host-tools
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: rollout
spec:
  entrypoint: main
  arguments:
    parameters:
      - { name: version, value: 1.4.2 }
      - { name: environment, value: staging, enum: [staging, production] }
  synchronization:
    mutexes: [{ name: 'rollout-{{workflow.parameters.environment}}' }]
  templates:
    - name: main
      steps:
        - - { name: build, template: build }
        - - name: approve
            template: approve
            when: '{{workflow.parameters.environment}} == production'
        - - name: deploy
            template: deploy
            when: '{{workflow.parameters.environment}} == staging || {{steps.approve.outputs.parameters.go}} == yes'
            withItems:
              - { region: north, share: 10 }
              - { region: south, share: 90 }
            arguments:
              parameters: [{ name: target, value: '{{item.region}} ({{item.share}}% of traffic)' }]
              artifacts: [{ name: bundle, from: '{{steps.build.outputs.artifacts.bundle}}' }]
      parallelism: 1
      failFast: true

    - name: build
      memoize:
        key: 'build-{{=replace(workflow.parameters.version, ".", "-")}}'
        maxAge: 24h
        cache: { configMap: { name: rollout-builds } }
      outputs:
        artifacts: [{ name: bundle, path: bundle }]
      script:
        image: busybox:1.37
        command: [sh, -eu]
        source: |
          mkdir bundle
          echo '{{workflow.parameters.version}}' > bundle/VERSION
          echo "built $(cat bundle/VERSION)"

    - name: approve
      suspend: { duration: 30m }
      inputs:
        parameters: [{ name: go, default: 'no', enum: ['yes', 'no'] }]
      outputs:
        parameters: [{ name: go, valueFrom: { supplied: {}, default: 'no' } }]

    - name: deploy
      inputs:
        parameters: [{ name: target }]
        artifacts: [{ name: bundle, path: /in/bundle }]
      timeout: 5m
      script:
        image: busybox:1.37
        command: [sh, -eu]
        source: |
          echo "$(cat "{{inputs.artifacts.bundle.path}}/VERSION") is live in {{inputs.parameters.target}}"
