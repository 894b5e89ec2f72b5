files: [pipeline.yaml, tasks.yaml]

params:
  repo-url: https://example.com/shop.git

mocks:
  clone: { results: { commit: 4f2a9c1 } }
  build: { results: { digest: 'sha256:new' } }
  deploy: { results: { previous: 'registry.example.com/shop/api@sha256:old', url: 'http://api' } }

tests:
  - name: main is tested, built and deployed
    expect:
      order: [clone, test, build, deploy, smoke-test, notify]
      results:
        image: registry.example.com/shop/api@sha256:new
      tasks:
        test: { params: { node: [20, 22] } }
        build: { params: { image: 'registry.example.com/shop/api:4f2a9c1' } }
        rollback: Skipped

  - name: another branch is built but not deployed
    params: { branch: faster-search }
    expect:
      tasks:
        build: Succeeded
        deploy: Skipped
        smoke-test: Skipped
        notify: { params: { text: 'faster-search: Completed' } }

  - name: a failure on one version of Node stops the build
    mocks:
      test/unit:
        params: { node: 22 }
        exitCode: 1
        stdout: 1 test failed
    expect:
      phase: Failed
      tasks:
        test[0]: Succeeded
        test[1]: { phase: Failed, logs: 1 test failed }
        build: Skipped
        notify: { params: { text: 'main: Failed' } }

  - name: a push that fails is tried again
    mocks:
      build: { attempt: [1, 2], exitCode: 125 }
    expect:
      tasks:
        build: { phase: Succeeded, attempts: 3 }

  - name: a service that never answers is rolled back
    mocks:
      smoke-test: hang
    expect:
      phase: Failed
      elapsed: 5m
      tasks:
        smoke-test: { message: failed to finish within "5m0s" }
        rollback: { params: { image: 'registry.example.com/shop/api@sha256:old' } }
