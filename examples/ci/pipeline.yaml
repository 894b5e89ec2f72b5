# Tests a Node service, builds its image and, on main, rolls it out, going back if the new version is unwell.
#
#   windlass test examples/ci
#   windlass graph examples/ci
#   windlass run examples/ci --runtime mock -p repo-url=https://example.com/shop.git
apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: ci
spec:
  params:
    - name: repo-url
    - name: branch
      default: main
    - name: image
      default: registry.example.com/shop/api
    - name: node-versions
      type: array
      default: ['20', '22']
  workspaces:
    - name: source
  results:
    - name: image
      value: $(params.image)@$(tasks.build.results.digest)
  tasks:
    - name: clone
      taskRef: { name: checkout }
      params:
        - { name: url, value: $(params.repo-url) }
        - { name: branch, value: $(params.branch) }
      workspaces: [{ name: source }]

    - name: test
      runAfter: [clone]
      taskRef: { name: npm-test }
      timeout: 15m
      matrix:
        params:
          - { name: node, value: '$(params.node-versions[*])' }
      workspaces: [{ name: source }]

    - name: build
      runAfter: [test]
      taskRef: { name: build-image }
      retries: 2
      params:
        - { name: image, value: '$(params.image):$(tasks.clone.results.commit)' }
      workspaces: [{ name: source }]

    - name: deploy
      taskRef: { name: roll-out }
      when:
        - { input: $(params.branch), operator: in, values: [main] }
      params:
        - { name: image, value: '$(params.image)@$(tasks.build.results.digest)' }

    - name: smoke-test
      timeout: 5m
      params:
        - { name: url, value: $(tasks.deploy.results.url) }
      taskSpec:
        params: [{ name: url }]
        steps:
          - name: probe
            image: curlimages/curl:8.11.1
            args: [--fail, --retry, '20', --retry-all-errors, $(params.url)/healthz]

  finally:
    - name: rollback
      taskRef: { name: roll-out }
      when:
        - { input: $(tasks.smoke-test.status), operator: in, values: [Failed] }
      params:
        - { name: image, value: $(tasks.deploy.results.previous) }

    - name: notify
      taskRef: { name: post-message }
      params:
        - { name: text, value: '$(params.branch): $(tasks.status)' }
