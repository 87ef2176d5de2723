{{- if not .Values.database.existingSecret -}}
{{- $postgresql := .Values.postgresql -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "kubewiki.metadata" (list . "kubewiki-postgresql") | nindent 2 }}
spec:
  serviceName: kubewiki-postgresql
  selector:
    matchLabels:
      {{- include "kubewiki.selector" "postgresql" | nindent 6 }}
  template:
    metadata:
      {{- include "kubewiki.podMetadata" (list . "postgresql") | nindent 6 }}
    spec:
      {{- include "kubewiki.pod" (list . "postgresql") | nindent 6 }}
      containers:
        - name: postgresql
          image: {{ include "kubewiki.tagged" (list $postgresql.image.repository $postgresql.image.tag) }}
          # Room for the connections of each runner.
          args: [postgres, -c, max_connections={{ mul 8 .Values.maxConcurrentRuns | add 100 | max 300 }}]
          ports: [{name: postgresql, containerPort: 5432}]
          {{- include "kubewiki.container" (list . "postgresql") | nindent 10 }}
          readinessProbe:
            # Over TCP, because the server that sets up a new database has only a socket.
            exec: {command: [pg_isready, --host=127.0.0.1]}
            periodSeconds: 3
            timeoutSeconds: 5
          env:
            - {name: POSTGRES_USER, value: kubewiki}
            - {name: POSTGRES_DB, value: kubewiki}
            {{- include "kubewiki.generated" (list "POSTGRES_PASSWORD" "database-password") | nindent 12 }}
            - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
            - {name: PGUSER, value: kubewiki}
            {{- with $postgresql.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: shm, emptyDir: {medium: Memory}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $postgresql.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ quote $postgresql.storage.size }}}}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "kubewiki.metadata" (list . "kubewiki-postgresql") | nindent 2 }}
spec:
  selector:
    {{- include "kubewiki.selector" "postgresql" | nindent 4 }}
  ports: [{name: postgresql, port: 5432}]
{{- end }}
