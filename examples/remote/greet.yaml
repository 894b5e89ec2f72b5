apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: greet
spec:
  steps:
    - name: say
      image: alpine:3.22
      script: echo ahoy
