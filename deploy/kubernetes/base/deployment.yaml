apiVersion: apps/v1
kind: Deployment
metadata:
  name: priorlens
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '8080' }
    spec:
      # A link to the Service would set PRIORLENS_PORT to "tcp://...", and the service would not start.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The 5 s of preStop, and the 25 s that requests in flight may take.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: priorlens }
      containers:
        - name: priorlens
          image: priorlens
          ports: [{ name: http, containerPort: 8080 }]
          envFrom:
            - configMapRef: { name: priorlens }
            - secretRef: { name: priorlens }
          env:
            # Named on its own, so that a pod does not start open to the whole cluster for want of it.
            - name: PRIORLENS_API_KEYS
              valueFrom:
                secretKeyRef: { name: priorlens, key: PRIORLENS_API_KEYS }
          resources:
            requests: { cpu: '1', memory: 1Gi }
            limits: { cpu: '3', memory: 3Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Traffic goes on arriving for a moment after a pod is told to stop.
            preStop:
              exec: { command: [sleep, '5'] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes:
        # Holds uploads on their way to the store, and the files of the versions in use.
        - name: tmp
          emptyDir: { sizeLimit: 5Gi }
