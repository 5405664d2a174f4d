name: priorlens
services:
  priorlens:
    image: priorlens
    build: { context: .. }
    # Set PRIORLENS_API_KEYS before you publish this on another address.
    ports: ['127.0.0.1:8080:8080']
    # Passed on from the shell.
    environment: [PRIORLENS_API_KEYS, PRIORLENS_ADMIN_TOKEN]
    # Uploads pass through /tmp. A volume keeps them out of memory.
    volumes: ['data:/data', /tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 15s
      timeout: 5s
      start_period: 60s
volumes:
  data:
