{{- if .Values.networkPolicy.enabled -}}
{{- $ownDatabase := not .Values.database.existingSecret -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kubewiki.metadata" (list . "kubewiki-http") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: kubewiki}
    matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [api, operator]}]
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}]
      {{- with .Values.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
        - podSelector:
            matchLabels:
              {{- include "kubewiki.selector" "test" | nindent 14 }}
      {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kubewiki.metadata" (list . "kubewiki-runner") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "kubewiki.selector" "runner" | nindent 6 }}
  {{- with .Values.networkPolicy.runnerEgress }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- toYaml . | nindent 4 }}
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if $ownDatabase }}
    - ports: [{port: 5432}]
      to:
        - podSelector:
            matchLabels:
              {{- include "kubewiki.selector" "postgresql" | nindent 14 }}
    {{- end }}
  {{- else }}
  policyTypes: [Ingress]
  {{- end }}
{{- if $ownDatabase }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kubewiki.metadata" (list . "kubewiki-postgresql") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "kubewiki.selector" "postgresql" | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 5432}]
      from: [{podSelector: {matchLabels: {app.kubernetes.io/name: kubewiki}}}]
{{- end }}
{{- end }}
