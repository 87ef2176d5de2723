{{/* The API's variables for chat. The kubelet fills in each token: the API reads no Secret. */}}
{{- define "kubewiki.chatSettings" -}}
{{- $servers := list -}}
{{- range $index, $server := .Values.chat.mcpServers }}
{{- $entry := pick $server "name" "url" }}
{{- with $server.tokenSecret }}
{{- $_ := set $entry "tokenVariable" (print "MCP_TOKEN_" $index) }}
- name: {{ $entry.tokenVariable }}
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: token, optional: true}
{{- end }}
{{- $servers = append $servers $entry }}
{{- end }}
{{- $chat := dict "mcpServers" $servers "skillsFolder" "/etc/kubewiki/skills" }}
- {name: KUBEWIKI_CHAT, value: {{ pick .Values.chat "anonymous" "questionsPerMinute" | merge $chat | toJson | quote }}}
- {name: KUBEWIKI_EMBED_APPS, value: {{ toJson .Values.embedApps | quote }}}
{{- $bots := list }}
{{- range $index, $bot := .Values.bots }}
{{- $id := $bot.id | default $bot.platform | lower }}
{{- range $bots }}
{{- if eq .id $id }}{{ fail (printf "Two bots have the id %s. Give each its own." $id) }}{{ end }}
{{- end }}
{{- $entry := dict "id" $id "secretFolder" (print "/etc/kubewiki/bots/" $index) }}
{{- $bots = omit $bot "secretName" | merge $entry | append $bots }}
{{- end }}
- {name: KUBEWIKI_BOTS, value: {{ toJson $bots | quote }}}
{{- end }}
