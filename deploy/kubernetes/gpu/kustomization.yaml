apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches: [path: deployment.yaml]
images:
  - { name: priorlens-cuda, newName: registry.example.com/priorlens, newTag: cuda }
