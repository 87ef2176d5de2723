# Installs kubewiki from the image and chart that you pushed (see docs/chart.md).
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: kubewiki
  namespace: flux-system
spec:
  interval: 1h
  url: oci://registry.example.com/charts/kubewiki
  ref: {tag: 0.1.0}
  layerSelector:
    mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip
    operation: copy
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: kubewiki
  namespace: flux-system
spec:
  interval: 1h
  chartRef: {kind: OCIRepository, name: kubewiki}
  releaseName: kubewiki
  targetNamespace: kubewiki
  install: {createNamespace: true}
  values:
    image: {repository: registry.example.com/kubewiki}
