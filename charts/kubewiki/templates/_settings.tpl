{{/* The operator's configuration file. */}}
{{- define "kubewiki.settings" -}}
namespace: {{ .Release.Namespace | quote }}
{{ pick .Values "watchNamespaces" "maxConcurrentRuns" "hostPolicy" "gitCredentials" | toYaml }}
publicUrl: {{ trimSuffix "/" .Values.publicUrl | quote }}
{{- with .Values.defaultProvider }}
defaultProvider: {name: {{ quote . }}}
{{- end }}
{{- with .Values.localRoots }}
localRoots:
  {{- range . }}
  - {{ merge (dict "mountPath" (print "/mnt/" .name)) . | toJson }}
  {{- end }}
{{- end }}
job:
  {{- toYaml .Values.runner.job | nindent 2 }}
  template:
    metadata:
      {{- include "kubewiki.podMetadata" (list . "runner") | nindent 6 }}
    spec:
      restartPolicy: Never
      {{- include "kubewiki.pod" (list . "runner") | nindent 6 }}
      containers:
        - name: runner
          image: {{ include "kubewiki.image" . }}
          args: [runner]
          {{- include "kubewiki.container" (list . "runner") | nindent 10 }}
          env:
            {{- include "kubewiki.env" (list . "runner") | nindent 12 }}
          volumeMounts:
            {{- include "kubewiki.volumeMounts" . | nindent 12 }}
      volumes:
        {{- include "kubewiki.volumes" . | nindent 8 }}
{{- end }}
