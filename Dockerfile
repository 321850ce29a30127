# Any image will do that has Python 3.11 or later as python3, with pip 22.3 or later. Both stages must have
# the same one, because the virtual environment links to it.
ARG PYTHON_IMAGE=python:3.13-slim-trixie

FROM ${PYTHON_IMAGE} AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /src
# The environment has no pip of its own, and gets exactly what the lock file names.
RUN python3 -m venv --without-pip /opt/fluxward
COPY requirements.lock ./
RUN python3 -m pip --python /opt/fluxward/bin/python install --no-deps --no-compile --only-binary=:all: -r requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY certs certs
COPY manifests manifests
COPY webhook webhook
RUN python3 -m pip --python /opt/fluxward/bin/python install --no-deps --no-compile . \
    && python3 -m pip --python /opt/fluxward/bin/python check
# The root is read-only, so whatever is not compiled now would be compiled on every start. The base image
# has no bytecode for the standard library, so the import puts that into the same cache. The Kubernetes
# client's generated classes are large, and fluxward loads only their __init__.py. What compileall writes does
# not depend on the files' times, which some builders round when they store a layer.
ENV PYTHONPYCACHEPREFIX=/opt/fluxward/bytecode
RUN python3 -m compileall -q -j 0 --invalidation-mode unchecked-hash \
        -x 'kubernetes/(aio/)?client/(api|models)/[^_]' /opt/fluxward/lib \
    && /opt/fluxward/bin/python -c "import webhook.cli.main, webhook.cli.commands.serve, webhook.server.replica"

FROM ${PYTHON_IMAGE}
LABEL org.opencontainers.image.title="fluxward" \
      org.opencontainers.image.description="An admission webhook for Flux CD and grafana-operator" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /opt/fluxward /opt/fluxward
# The user has no entry in /etc/passwd, and the Kubernetes client asks for a home as it is imported.
ENV HOME=/nonexistent PYTHONPYCACHEPREFIX=/opt/fluxward/bytecode PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED=1
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
EXPOSE 9443 8080
ENTRYPOINT ["/opt/fluxward/bin/fluxward"]
CMD ["serve"]
