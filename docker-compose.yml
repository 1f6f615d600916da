# Halver's servers behind a proxy, its workers, and Postgres. docs/using/hosting.md says how to start it.
x-password: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in a file called .env}

x-halver: &halver
  build: .
  pull_policy: build  # so that the image always matches this file
  init: true
  restart: unless-stopped
  environment:
    HALVER_DATABASE_URL: postgresql://halver@postgres/halver
    PGPASSWORD: *password  # apart from the URL, so that it may hold any character
    HALVER_PUBLIC_URL: ${HALVER_PUBLIC_URL:-http://127.0.0.1:8000}
    FORWARDED_ALLOW_IPS: "*"  # only a proxy on this server can reach the port
    HALVER_EMBEDDINGS: ${HALVER_EMBEDDINGS:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy

services:
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - ./docker-proxy.conf:/etc/nginx/conf.d/default.conf:ro,z
    depends_on:
      - halver

  halver:
    <<: *halver
    command: [halver, serve, --host, 0.0.0.0, --port, "8000", --no-browser, --no-jobs]
    deploy:
      replicas: ${SERVERS:-1}

  worker:
    <<: *halver
    command: [halver, worker]
    cpu_shares: 128  # low, as a process's own priority counts only within its container
    healthcheck:
      disable: true  # the image's check is for a server
    deploy:
      replicas: ${WORKERS:-1}

  postgres:
    image: postgres:15
    # Terse, since an error's details can quote a row.
    command: [postgres, -c, max_connections=300, -c, log_error_verbosity=terse]
    restart: unless-stopped
    environment:
      POSTGRES_USER: halver
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, halver]
      interval: 5s
      retries: 24

volumes:
  data:
  postgres:
