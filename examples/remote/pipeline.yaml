# A pipeline whose Task is in another repository. A local folder can stand in for that:
#
#   windlass run examples/remote/pipeline.yaml --stand-in 'git:*=examples/remote' --host-tools
apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: remote
spec:
  tasks:
    - name: greet
      taskRef:
        resolver: git
        params:
          - { name: url, value: 'https://example.com/tasks.git' }
          - { name: revision, value: main }
          - { name: pathInRepo, value: greet.yaml }
