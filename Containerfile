# The image of the controller, and of the two containers that windlass adds to each pod.
#
#   npm ci && podman build -t REGISTRY/windlass .
#
# NODE_IMAGE needs Node.js 20.19 or later. BUSYBOX_IMAGE needs a static /bin/busybox.
ARG NODE_IMAGE=docker.io/library/node:22-alpine
ARG BUSYBOX_IMAGE=docker.io/library/busybox:1.37.0-musl

FROM ${BUSYBOX_IMAGE} AS shim

FROM ${NODE_IMAGE}
# For git artifacts and the git resolver. ssh refuses a user that has no name.
RUN { command -v git || apk add --no-cache git openssh-client; } && \
    echo 'windlass:x:65532:65532::/tmp:/sbin/nologin' >>/etc/passwd
COPY --from=shim /bin/busybox /opt/windlass/busybox
COPY . /opt/windlass/
ENV HOME=/tmp
USER 65532
ENTRYPOINT ["node", "/opt/windlass/bin/windlass.js"]
