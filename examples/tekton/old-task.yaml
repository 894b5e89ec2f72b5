# A Task as it was written for Tekton's v1beta1. It runs as it is, and this shows its v1 form:
#
#   windlass upgrade examples/tekton/old-task.yaml
apiVersion: tekton.dev/v1beta1
kind: Task
metadata:
  name: old-task
spec:
  steps:
    - name: say
      image: alpine:3.22
      resources:
        limits: { memory: 64Mi }
      script: echo still here
