# A tag such as v0.1.0 pushes the image and the chart, and attaches the wheel and chart to a release.
#
# It needs the variable REGISTRY (a host and a path, such as registry.example.com/team) and the
# secrets REGISTRY_USERNAME and REGISTRY_PASSWORD.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: azure/setup-helm@v4
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3

      - name: Check the tag against the version
        run: grep -x "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml

      - name: Build the wheel and the chart
        run: |
          pipx run build
          yq --inplace '.image.repository = strenv(REGISTRY) + "/kubewiki"' charts/kubewiki/values.yaml
          helm package charts/kubewiki --destination dist

      - name: Push the image and the chart
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          version=${GITHUB_REF_NAME#v}
          docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          helm registry login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          docker buildx build --platform linux/amd64,linux/arm64 --push --tag "$REGISTRY/kubewiki:$version" .
          helm push "dist/kubewiki-$version.tgz" "oci://$REGISTRY/charts"

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
