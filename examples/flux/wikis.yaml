# Applies a folder like examples/kustomize from your own repository.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: wikis
  namespace: flux-system
spec:
  interval: 10m
  retryInterval: 1m # The first try may come before the CRDs.
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./wikis
  prune: true
  # Ready waits for each first edition, which can take as long as this. Pushes never unset it.
  wait: true
  timeout: 1h
