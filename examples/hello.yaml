# A Tekton pipeline that needs only a shell. "report" is listed first, yet runs after the tasks whose results it reads.
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  generateName: hello-
spec:
  params:
    - name: text
      value: haul away the bowline and haul away the anchor
  workspaces:
    - name: deck
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests:
              storage: 1Mi
  pipelineSpec:
    params:
      - name: text
    workspaces:
      - name: deck
    tasks:
      - name: report
        params:
          - name: words
            value: $(tasks.count.results.words)
          - name: longest
            value: $(tasks.measure.results.longest)
        taskSpec:
          steps:
            - name: say
              image: alpine:3.22
              script: echo "$(params.words) different words; the longest is $(params.longest)"

      - name: split
        workspaces:
          - name: deck
        taskSpec:
          steps:
            - name: write
              image: alpine:3.22
              env:
                - name: TEXT
                  value: $(params.text)
              script: echo "$TEXT" | tr ' ' '\n' | sort -u | tee "$(workspaces.deck.path)/words"

      - name: count
        runAfter: [split]
        workspaces:
          - name: deck
        taskSpec:
          results:
            - name: words
          steps:
            - name: lines
              image: alpine:3.22
              script: grep -c . "$(workspaces.deck.path)/words" | tr -d '\n' > "$(results.words.path)"

      - name: measure
        runAfter: [split]
        workspaces:
          - name: deck
        taskSpec:
          results:
            - name: longest
          steps:
            - name: compare
              image: alpine:3.22
              script: |
                longest=
                while read -r word; do
                  if [ ${#word} -gt ${#longest} ]; then longest=$word; fi
                done < "$(workspaces.deck.path)/words"
                printf %s "$longest" > "$(results.longest.path)"

    finally:
      - name: farewell
        params:
          - name: status
            value: $(tasks.status)
        taskSpec:
          steps:
            - name: say
              image: alpine:3.22
              script: echo "the tasks ended as $(params.status)"
