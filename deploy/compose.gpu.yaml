# Goes on top of compose.yaml.
services:
  priorlens:
    image: priorlens:cuda
    build: { args: { DEVICE: cuda } }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
