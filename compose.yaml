# The dashboard with a Redis cache. docs/hosting.md explains the settings.
services:
  dashboard:
    build: .
    ports: ["127.0.0.1:8050:8050"]
    environment:
      SPARSEDASH_REDIS_URL: redis://cache:6379
    depends_on: [cache]
    init: true
    cpus: 2
    mem_limit: 2g
    restart: unless-stopped
  cache:
    image: redis:7-alpine
    command: ["redis-server", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"]
    volumes: ["cache:/data"]
    restart: unless-stopped
volumes:
  cache:
