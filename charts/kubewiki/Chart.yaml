apiVersion: v2
name: kubewiki
description: A checked, current wiki of every repository that a team declares in Kubernetes
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
