apiVersion: v1
kind: Pod
metadata:
  name: kubewiki-test
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kubewiki.selector" "test" | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  {{- include "kubewiki.pod" (list . "api") | nindent 2 }}
  containers:
    - name: test
      image: {{ include "kubewiki.image" . }}
      {{- include "kubewiki.container" (list . "api") | nindent 6 }}
      command:
        - python
        - -c
        - |
          from urllib.request import urlopen
          for url in ("kubewiki-operator/healthz", "kubewiki/ready", "kubewiki/openapi.json"):
              print(url, urlopen(f"http://{url}", timeout=30).status)
