apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
labels:
  - pairs: { app.kubernetes.io/name: priorlens }
    includeSelectors: true
images:
  - { name: priorlens, newName: registry.example.com/priorlens, newTag: latest }
configMapGenerator:
  - name: priorlens
    literals:
      - PRIORLENS_STORE=s3://models/priorlens
      - AWS_REGION=us-east-1
      # Without these, the service would size itself by the node's cores.
      - PRIORLENS_WORKERS=2
      - PRIORLENS_THREADS=2
