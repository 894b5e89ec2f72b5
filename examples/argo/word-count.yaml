# A map-reduce that needs only a shell: split a text, count each part in parallel, and merge the counts.
#   windlass run examples/argo/word-count.yaml --host-tools -p parts=4
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: word-count-
spec:
  entrypoint: main
  onExit: report
  arguments:
    parameters:
      - { name: parts, value: '3' }
    artifacts:
      - name: text
        raw:
          data: |
            heave the anchor up
            walk the capstan round
            haul the bowline home
            heave and haul and heave again
            the anchor is aweigh
            the tide is on the turn
  templateDefaults:
    script:
      image: busybox:1.37
      command: [sh, -eu]
  templates:
    - name: main
      inputs:
        artifacts: [{ name: text }]
      dag:
        tasks:
          - name: count
            template: count
            withSequence: { count: '{{workflow.parameters.parts}}' }
            arguments:
              parameters: [{ name: part, value: '{{item}}' }]
              artifacts: [{ name: text, from: '{{inputs.artifacts.text}}' }]
          - name: merge
            template: merge
            depends: count
            arguments:
              parameters: [{ name: tallies, value: '{{tasks.count.outputs.parameters.tally}}' }]

    - name: count
      inputs:
        parameters: [{ name: part }]
        artifacts: [{ name: text, path: /in/text }]
      outputs:
        parameters: [{ name: tally, valueFrom: { path: tally } }]
      retryStrategy:
        limit: '2'
        backoff: { duration: 1s, factor: 2 }
      script:
        source: |
          awk '(NR - 1) % {{workflow.parameters.parts}} == {{inputs.parameters.part}}' "{{inputs.artifacts.text.path}}" |
            tr ' ' '\n' | sort | uniq -c > tally
          echo "$(grep -c . tally) different words"

    - name: merge
      inputs:
        parameters: [{ name: tallies }]
      outputs:
        parameters: [{ name: top, globalName: top, valueFrom: { path: top } }]
      script:
        source: |
          awk 'NF { total[$2] += $1 } END { for (word in total) print total[word], word }' > totals <<'END'
          {{=join(fromJSON(inputs.parameters.tallies), "\n")}}
          END
          sort -k1,1nr -k2 totals | head -n 3 | tee ranking
          awk 'NR == 1 { print $2 }' ranking > top

    - name: report
      script:
        source: |
          echo "{{workflow.status}}: the commonest word is \"{{=workflow.outputs.parameters.top ?? 'unknown'}}\""
