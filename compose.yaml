# The dashboard with a Redis cache. docs/hosting.md explains the settings.
services:
  dashboard:
    build: .
    ports: ["127.0.0.1:8050:8050"]
    environment:
      SPARSEDASH_REDIS_URL: redis://cache:6379
      # The port is open to this machine only, so visitors come through its proxy.
      SPARSEDASH_PROXIES: ${SPARSEDASH_PROXIES:-1}
      SPARSEDASH_PREFIX: ${SPARSEDASH_PREFIX:-}
    depends_on: [cache]
    init: true
    # 0 sets no limit. Docker refuses a limit above the host's number of cores.
    cpus: ${SPARSEDASH_CPUS:-0}
    mem_limit: 2g
    restart: unless-stopped
  cache:
    image: redis:7-alpine
    command: ["redis-server", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"]
    volumes: ["cache:/data"]
    restart: unless-stopped
volumes:
  cache:
