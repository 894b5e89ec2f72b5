# A pipeline whose test fails, for trying "explain", "shell" and "retry". It passes with -p greeting=hello.
apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: greeter
spec:
  params:
    - { name: greeting, default: helo }
  workspaces:
    - name: source
  tasks:
    - name: fetch
      workspaces: [{ name: source }]
      taskSpec:
        steps:
          - name: write
            image: alpine:3.22
            script: echo world > "$(workspaces.source.path)/name"

    - name: build
      runAfter: [fetch]
      params:
        - { name: word, value: $(params.greeting) }
      workspaces: [{ name: source }]
      taskSpec:
        results: [{ name: text }]
        steps:
          - name: compile
            image: alpine:3.22
            workingDir: $(workspaces.source.path)
            script: printf '%s, %s' "$(params.word)" "$(cat name)" | tee message > "$(results.text.path)"

    - name: test
      params:
        - { name: actual, value: $(tasks.build.results.text) }
      workspaces: [{ name: source }]
      taskSpec:
        steps:
          - name: compare
            image: alpine:3.22
            workingDir: $(workspaces.source.path)
            script: |
              echo "got: $(params.actual)"
              test "$(params.actual)" = "hello, world"
