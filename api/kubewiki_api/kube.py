"""The API's connection to Kubernetes."""

from kubewiki.kube import Kube, KubeError, connect

__all__ = ["Kube", "KubeError", "connect"]
