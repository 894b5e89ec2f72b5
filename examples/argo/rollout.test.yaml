params: { environment: production }
tests:
  - name: an approved version goes live in both regions
    mocks:
      approve: { duration: 10m, outputs: { go: 'yes' } }
    expect:
      order: [build, approve, deploy]
      tasks:
        deploy: { runs: 2 }

  - name: with no answer in half an hour, nothing is deployed
    mocks:
      approve: hang
    expect:
      elapsed: 30m
      tasks:
        deploy: Skipped

  - name: staging needs no approval
    params: { environment: staging }
    expect:
      tasks:
        approve: Skipped
        deploy: Succeeded
