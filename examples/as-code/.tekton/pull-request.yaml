# This checks the working tree in place of a clone:
#
#   cd examples/as-code
#   windlass run .tekton --mock clone -w source=. --host-tools
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: pull-request
  annotations:
    pipelinesascode.tekton.dev/on-event: '[pull_request]'
    pipelinesascode.tekton.dev/on-target-branch: '[main]'
spec:
  params:
    - { name: url, value: '{{ repo_url }}' }
    - { name: revision, value: '{{ revision }}' }
  workspaces:
    - name: source
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          resources: { requests: { storage: 100Mi } }
  pipelineSpec:
    tasks:
      - name: clone
        workspaces: [{ name: source }]
        taskSpec:
          steps:
            - name: fetch
              image: alpine/git:2.47.1
              workingDir: $(workspaces.source.path)
              args: [$(params.url), $(params.revision)]
              script: git clone -- "$1" . && git checkout "$2"

      - name: check
        runAfter: [clone]
        workspaces: [{ name: source }]
        taskSpec:
          steps:
            - name: count
              image: alpine:3.22
              workingDir: $(workspaces.source.path)
              script: echo "$(ls .tekton | grep -c .) pipelines in .tekton"
