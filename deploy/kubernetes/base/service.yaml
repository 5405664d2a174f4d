apiVersion: v1
kind: Service
metadata:
  name: priorlens
spec:
  ports: [{ name: http, port: 80, targetPort: http }]
