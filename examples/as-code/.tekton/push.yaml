# What a push to main starts:
#
#   cd examples/as-code
#   windlass run .tekton --event push -p target_branch=main --host-tools
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: push
  annotations:
    pipelinesascode.tekton.dev/on-event: '[push]'
    pipelinesascode.tekton.dev/on-target-branch: '[main]'
spec:
  pipelineSpec:
    tasks:
      - name: publish
        taskSpec:
          steps:
            - name: say
              image: alpine:3.22
              script: echo "publishing {{ revision }} of {{ target_branch }}"
