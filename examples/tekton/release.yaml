# A release pipeline that needs only a shell:
#
#   windlass run examples/tekton/release.yaml --host-tools -p version=1.4.0
#   windlass run examples/tekton/release.yaml --host-tools -p version=1.4.0 -p channel=stable -p 'targets=["linux"]'
apiVersion: tekton.dev/v1beta1
kind: StepAction
metadata:
  name: checksum
spec:
  params:
    - name: file
  results:
    - name: sum
  image: alpine:3.22
  args: [$(params.file)]
  script: cksum < "$1" | cut -d ' ' -f 1 | tr -d '\n' > "$(step.results.sum.path)"
---
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: package
spec:
  params:
    - name: version
    - name: target
  workspaces:
    - name: source
  results:
    - name: line
  stepTemplate:
    image: alpine:3.22
    env:
      - name: ARCHIVE
        value: greet-$(params.version)-$(params.target).tar
  steps:
    - name: archive
      workingDir: $(workspaces.source.path)
      script: |
        mkdir -p dist
        tar cf "dist/$ARCHIVE" greet.sh
    - name: checksum
      ref:
        name: checksum
      params:
        - name: file
          value: $(workspaces.source.path)/dist/$(ARCHIVE)
    - name: describe
      args: [$(steps.checksum.results.sum)]
      script: printf '%s %s' "$1" "$ARCHIVE" > "$(results.line.path)"
---
apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: release
spec:
  params:
    - name: version
    - name: channel
      enum: [preview, stable]
      default: preview
    - name: targets
      type: array
      default: [linux, macos, windows]
  workspaces:
    - name: source
  results:
    - name: checksums
      value: $(tasks.package.results.line[*])
  tasks:
    - name: fetch
      workspaces:
        - name: source
      taskSpec:
        workspaces:
          - name: source
        steps:
          - name: write
            image: alpine:3.22
            script: echo 'echo "hello, $1"' > "$(workspaces.source.path)/greet.sh"

    # Its first attempt fails on purpose.
    - name: test
      runAfter: [fetch]
      retries: 2
      timeout: 5m
      workspaces:
        - name: source
      taskSpec:
        workspaces:
          - name: source
            readOnly: true
        steps:
          - name: greet
            image: alpine:3.22
            script: |
              if [ "$(context.task.retry-count)" = 0 ]; then echo "flaked"; exit 1; fi
              test "$(sh "$(workspaces.source.path)/greet.sh" world)" = "hello, world"
              echo "passed"

    - name: package
      runAfter: [test]
      taskRef:
        name: package
      params:
        - name: version
          value: $(params.version)
      matrix:
        params:
          - name: target
            value: $(params.targets[*])
      workspaces:
        - name: source

    - name: publish
      when:
        - input: $(params.channel)
          operator: in
          values: [stable]
      params:
        - name: lines
          value: $(tasks.package.results.line[*])
      taskSpec:
        params:
          - name: lines
            type: array
        steps:
          - name: upload
            image: alpine:3.22
            args: ['$(params.lines[*])']
            script: for line; do echo "published $line"; done

  finally:
    - name: notify
      params:
        - name: text
          value: 'release $(params.version): $(tasks.status), publish: $(tasks.publish.status)'
      taskSpec:
        params:
          - name: text
        steps:
          - name: say
            image: alpine:3.22
            command: [echo, $(params.text)]
