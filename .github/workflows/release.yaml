# A tag such as v0.3.0 publishes the image for amd64 and arm64, and the chart beside it as charts/fluxward. It
# attaches the wheel, the chart and the rendered manifests to a release. Set the repository variable IMAGE to
# where the image should go, as registry/path, and the secrets REGISTRY_USERNAME and REGISTRY_PASSWORD unless
# the workflow's token will do.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  e2e:
    uses: ./.github/workflows/e2e.yaml

  release:
    needs: [ci, e2e]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    env:
      IMAGE: ${{ vars.IMAGE }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag and the settings
        id: release
        run: |
          version="${GITHUB_REF_NAME#v}"
          grep -qxF "__version__ = \"$version\"" webhook/__init__.py || { echo "The tag is not the package's version."; exit 1; }
          test -n "$IMAGE" || { echo "Set the repository variable IMAGE."; exit 1; }
          printf 'version=%s\nregistry=%s\n' "$version" "${IMAGE%%/*}" >> "$GITHUB_OUTPUT"
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ${{ steps.release.outputs.registry }}
          username: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          password: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      - uses: docker/build-push-action@v6
        id: image
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ env.IMAGE }}:${{ steps.release.outputs.version }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.revision=${{ github.sha }}
            org.opencontainers.image.version=${{ steps.release.outputs.version }}
          provenance: mode=max
          sbom: true
      - name: Package the wheel, the chart and the manifests
        # This turns on pipefail, without which a failed build would publish an empty install.yaml.
        shell: bash
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
        run: |
          python3 -m pip wheel --no-deps --wheel-dir dist .
          sed -i "s|^  repository: fluxward$|  repository: $IMAGE|" charts/fluxward/values.yaml
          helm package charts/fluxward --destination dist
          kubectl kustomize manifests | sed "s|image: fluxward:.*|image: $IMAGE@$DIGEST|" > dist/install.yaml
      - name: Push the chart
        run: helm push dist/fluxward-*.tgz "oci://${IMAGE%/*}/charts"
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
