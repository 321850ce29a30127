apiVersion: apps/v1
kind: Deployment
metadata:
  name: fluxward
  namespace: fluxward-system
spec:
  replicas: 2
  # The API server must have a new pod in its endpoints before an old one goes.
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: fluxward
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fluxward
    spec:
      serviceAccountName: fluxward
      enableServiceLinks: false
      # At most 2 s to hand over the lease, 5 s of --shutdown-delay, 12 s to drain and 5 s to tidy up.
      terminationGracePeriodSeconds: 30
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        # Counts only the nodes that the pod may run on, so a cluster with one such node gets both replicas.
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: fluxward
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: fluxward
      containers:
        - name: fluxward
          image: fluxward:0.3.0
          imagePullPolicy: IfNotPresent
          args: [serve]
          env:
            # The replicas tell each other of dry runs.
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: https, containerPort: 9443}
            - {name: metrics, containerPort: 8080}
          # benchmarks/README.md derives these. The server is one thread, so a whole core never throttles it.
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "1", memory: 512Mi}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 3
          # Fails only if the event loop is stuck. A restart would not bring a lost API server back.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
          terminationMessagePolicy: FallbackToLogsOnError
          # The user is the image's, 65532, unless the platform assigns one.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        # Python's ssl reads a private key only from a file, which must not reach the node's disk.
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
