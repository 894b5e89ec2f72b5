# A Task for your own working tree. It changes nothing there:
#
#   windlass run examples/tekton/audit.yaml --host-tools -w source=examples
#   windlass run examples/tekton/audit.yaml --host-tools -w source=. -p 'words=["TODO", "HACK"]' -o yaml
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: audit
spec:
  description: Counts the files of a tree, and lists those that hold unfinished work.
  params:
    - name: words
      type: array
      default: [TODO, FIXME]
  workspaces:
    - name: source
      readOnly: true
  results:
    - name: files
  stepTemplate:
    image: alpine:3.22
    workingDir: $(workspaces.source.path)
  steps:
    - name: count
      script: find . -type f | wc -l | tr -d ' \n' > "$(results.files.path)"
    - name: search
      onError: continue
      args: ['$(params.words[*])']
      script: printf '%s\n' "$@" | grep -rlF -f /dev/stdin .
    - name: report
      script: |
        if [ "$(cat "$(steps.step-search.exitCode.path)")" = 0 ]; then verdict=some; else verdict=none; fi
        echo "$(cat "$(results.files.path)") files, $verdict with unfinished work"
