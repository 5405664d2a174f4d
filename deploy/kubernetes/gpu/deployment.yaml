apiVersion: apps/v1
kind: Deployment
metadata:
  name: priorlens
spec:
  # A rollout must not wait for a spare GPU.
  strategy:
    rollingUpdate: { maxUnavailable: 1, maxSurge: 0 }
  template:
    spec:
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      containers:
        - name: priorlens
          image: priorlens-cuda
          resources:
            requests: { memory: 4Gi }
            limits: { memory: 8Gi, nvidia.com/gpu: 1 }
