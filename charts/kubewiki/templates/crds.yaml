{{- /* Templates, because Helm never upgrades a chart's crds/. definitions/ links to the repository's crds/. */}}
{{- if .Values.crds.install }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
---
{{ merge ($.Files.Get $path | fromYaml) (dict "metadata" (dict "annotations" $keep)) | toYaml }}
{{- else }}
{{- fail "This copy of the chart lost definitions/, a symbolic link to the CRDs. Install the archive that `helm package charts/kubewiki` makes in a full clone." }}
{{- end }}
{{- end }}
