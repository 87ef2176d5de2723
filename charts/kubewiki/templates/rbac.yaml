{{- define "kubewiki.watchRules" -}}
- {apiGroups: [kubewiki.dev], resources: [wikirepositories, wikiproviders], verbs: [list, watch]}
- {apiGroups: [kubewiki.dev], resources: [wikirepositories/status, wikiproviders/status], verbs: [patch]}
- {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [""], resources: [namespaces], verbs: [get]}
{{- end }}

{{- define "kubewiki.jobRules" -}}
- {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, delete]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [""], resources: [secrets], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [kubewiki-operator], verbs: [get, update]}
{{- end }}

{{- /* Takes (list $ "NAME" "NAMESPACE" "RULES"). No namespace means the whole cluster. */}}
{{- define "kubewiki.grantOperator" }}
{{- $ := first . }}
{{- $kind := ternary "ClusterRole" "Role" (empty (index . 2)) }}
{{- $metadata := dict "name" (index . 1) "labels" (include "kubewiki.labels" $ | fromYaml) }}
{{- with index . 2 }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- include (last .) $ | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $metadata.name }}}
subjects: [{kind: ServiceAccount, name: kubewiki-operator, namespace: {{ quote $.Release.Namespace }}}]
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "kubewiki.metadata" (list . "kubewiki-operator") | nindent 2 }}
{{- include "kubewiki.grantOperator" (list . "kubewiki-operator" .Release.Namespace "kubewiki.jobRules") }}

{{- $watched := list "" }}
{{- with .Values.watchNamespaces }}{{ $watched = append . $.Release.Namespace | uniq }}{{ end }}
{{- range $watched }}
{{- include "kubewiki.grantOperator" (list $ (print "kubewiki-watch-" $.Release.Namespace) . "kubewiki.watchRules") }}
{{- end }}
