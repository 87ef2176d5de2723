{{- define "kubewiki.monitoringMetadata" -}}
{{ include "kubewiki.metadata" . }}
  {{- with (first .).Values.monitoring.labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "kubewiki.monitoringMetadata" (list . "kubewiki") | nindent 2 }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: kubewiki}
  endpoints: [{port: http, path: /metrics}]
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "kubewiki.monitoringMetadata" (list . "kubewiki") | nindent 2 }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | replace "$namespace" .Release.Namespace | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kubewiki.monitoringMetadata" (list . "kubewiki-dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  kubewiki.json: {{ .Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
