# Reloads a range of days into a warehouse, four at a time. If too many rows were rejected, a person has a day to
# accept that before the table is published.
#
#   windlass test examples/backfill
#   windlass run examples/backfill --host-tools -p days=10
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: backfill
spec:
  entrypoint: main
  onExit: report
  arguments:
    parameters:
      - { name: days, value: '3' }
      - { name: most-rejected, value: '100' }
  templates:
    - name: main
      dag:
        tasks:
          - name: plan
            template: list-days
            arguments:
              parameters:
                - { name: until, value: "{{= now().UTC().Format('2006-01-02') }}" }
          - name: day
            depends: plan
            template: reload
            withParam: '{{tasks.plan.outputs.result}}'
            arguments:
              parameters:
                - { name: date, value: '{{item.date}}' }
          - name: total
            depends: day
            template: add-up
            arguments:
              parameters:
                - { name: counts, value: '{{tasks.day.outputs.parameters.rejected}}' }
          - name: review
            depends: total
            template: ask
            when: '{{tasks.total.outputs.result}} > {{workflow.parameters.most-rejected}}'
          - name: publish
            depends: review
            template: say
            when: "{{= tasks.review.status == 'Skipped' || tasks.review.outputs.parameters.verdict == 'accept' }}"
            arguments:
              parameters:
                - { name: text, value: 'published, less {{tasks.total.outputs.result}} rejected rows' }

    - name: reload
      synchronization:
        semaphores:
          - configMapKeyRef: { name: limits, key: warehouse }
      inputs:
        parameters: [{ name: date }]
      outputs:
        parameters:
          - name: rejected
            valueFrom: { parameter: '{{steps.load.outputs.parameters.rejected}}' }
      steps:
        - - name: extract
            template: download
            arguments:
              parameters: [{ name: date, value: '{{inputs.parameters.date}}' }]
        - - name: load
            template: insert
            arguments:
              artifacts: [{ name: rows, from: '{{steps.extract.outputs.artifacts.rows}}' }]

    - name: list-days
      inputs:
        parameters: [{ name: until }]
      script:
        image: python:3.13-alpine
        command: [python3]
        source: |
          import datetime, json
          until = datetime.date.fromisoformat("{{inputs.parameters.until}}")
          ages = range({{workflow.parameters.days}}, 0, -1)
          print(json.dumps([{"date": str(until - datetime.timedelta(age))} for age in ages]))

    - name: download
      retryStrategy:
        limit: 4
        backoff: { duration: 2m, factor: 2 }
      inputs:
        parameters: [{ name: date }]
      outputs:
        artifacts: [{ name: rows, path: /tmp/rows.csv }]
      script:
        image: python:3.13-alpine
        command: [python3]
        source: |
          import random
          random.seed("{{inputs.parameters.date}}")
          with open("/tmp/rows.csv", "w") as rows:
              for order in range(1000):
                  print(order, random.randint(-1, 200), sep=",", file=rows)

    - name: insert
      inputs:
        artifacts: [{ name: rows, path: /tmp/rows.csv }]
      outputs:
        parameters:
          - { name: rejected, valueFrom: { path: /tmp/rejected } }
      script:
        image: python:3.13-alpine
        command: [python3]
        source: |
          import csv
          rejected = sum(int(amount) < 0 for _, amount in csv.reader(open("/tmp/rows.csv")))
          open("/tmp/rejected", "w").write(str(rejected))

    - name: add-up
      inputs:
        parameters: [{ name: counts }]
      script:
        image: python:3.13-alpine
        command: [python3]
        source: print(sum(map(int, {{inputs.parameters.counts}})))

    - name: ask
      suspend: { duration: 24h }
      outputs:
        parameters:
          - name: verdict
            enum: [accept, reject]
            valueFrom: { supplied: {}, default: reject }

    - name: say
      inputs:
        parameters: [{ name: text }]
      container:
        image: python:3.13-alpine
        command: [echo, '{{inputs.parameters.text}}']

    - name: report
      steps:
        - - name: tell
            template: say
            arguments:
              parameters: [{ name: text, value: 'backfill: {{workflow.status}}' }]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: limits
data:
  warehouse: '4'
