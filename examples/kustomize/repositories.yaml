apiVersion: kubewiki.dev/v1alpha1
kind: WikiRepository
metadata:
  name: flask
spec:
  source:
    git: {url: https://github.com/pallets/flask}
---
apiVersion: kubewiki.dev/v1alpha1
kind: WikiRepository
metadata:
  name: click
spec:
  source:
    git: {url: https://github.com/pallets/click}
  branches: [main, stable]
  exclude: [examples/]
