# kubewiki, from the image and chart that you pushed (see docs/chart.md).
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: kubewiki
  namespace: argocd
spec:
  project: default
  source:
    repoURL: registry.example.com/charts
    chart: kubewiki
    targetRevision: 0.1.0
    helm:
      valuesObject:
        image: {repository: registry.example.com/kubewiki}
  destination: {name: in-cluster, namespace: kubewiki}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
---
# A folder like examples/kustomize, from your own repository.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: wikis
  namespace: argocd
spec:
  project: default
  source: {repoURL: https://git.example.com/platform/config, path: wikis}
  destination: {name: in-cluster, namespace: docs}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
    retry: {limit: 5} # The first try may come before the CRDs.
