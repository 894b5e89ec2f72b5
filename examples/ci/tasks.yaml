apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: checkout
spec:
  params: [{ name: url }, { name: branch }]
  workspaces: [{ name: source }]
  results: [{ name: commit }]
  steps:
    - name: fetch
      image: alpine/git:2.47.1
      workingDir: $(workspaces.source.path)
      env:
        - { name: URL, value: $(params.url) }
        - { name: BRANCH, value: $(params.branch) }
      script: |
        git clone --depth 1 --branch "$BRANCH" -- "$URL" .
        printf %s "$(git rev-parse --short HEAD)" > $(results.commit.path)
---
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: npm-test
spec:
  params: [{ name: node }]
  workspaces: [{ name: source, readOnly: true }]
  stepTemplate:
    image: node:$(params.node)-alpine
    workingDir: /workspace/copy
  steps:
    # Each version of Node gets a copy, since they run side by side.
    - name: install
      script: cp -R $(workspaces.source.path)/. . && npm ci
    - name: unit
      command: [npm, test]
---
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: build-image
spec:
  params: [{ name: image }]
  workspaces: [{ name: source }]
  results: [{ name: digest }]
  steps:
    - name: build-and-push
      image: quay.io/buildah/stable:v1.38
      workingDir: $(workspaces.source.path)
      securityContext: { privileged: true }
      env: [{ name: IMAGE, value: $(params.image) }]
      script: |
        buildah build --tag "$IMAGE" .
        buildah push --digestfile $(results.digest.path) "$IMAGE"
---
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: roll-out
spec:
  params: [{ name: image }]
  results:
    - { name: previous, description: The image that ran before }
    - { name: url }
  steps:
    - name: apply
      image: alpine/k8s:1.31.4
      env: [{ name: IMAGE, value: $(params.image) }]
      script: |
        kubectl get deployment api -o jsonpath='{.spec.template.spec.containers[0].image}' > $(results.previous.path)
        kubectl set image deployment/api "api=$IMAGE"
        printf http://api > $(results.url.path)
---
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: post-message
spec:
  params: [{ name: text }]
  steps:
    - name: post
      image: curlimages/curl:8.11.1
      env:
        - { name: TEXT, value: $(params.text) }
        - name: WEBHOOK
          valueFrom: { secretKeyRef: { name: chat, key: webhook, optional: true } }
      script: |
        echo "$TEXT"
        [ -z "$WEBHOOK" ] || curl --fail --data-urlencode "text=$TEXT" "$WEBHOOK"
