# Zhupi on PostgreSQL and Redis, for a proxy on this host that speaks HTTPS. See docs/deployment.md.
name: zhupi

x-zhupi: &zhupi
  build: .
  restart: unless-stopped
  init: true
  environment:
    ZHUPI_URL: ${ZHUPI_URL:?the address that students open, such as https://zhupi.example.edu}
    ZHUPI_SECRET_KEY: ${ZHUPI_SECRET_KEY:?50 or more random characters}
    ZHUPI_DATABASE_URL: postgresql://zhupi:${POSTGRES_PASSWORD:?random letters and digits}@database/zhupi
    ZHUPI_BROKER_URL: redis://broker/0
    ZHUPI_FILES: /files
    # The port is published on loopback alone, so whatever reaches it is on this host.
    ZHUPI_PROXY: "*"
  volumes:
    - files:/files
    - models:/models

x-worker: &worker
  <<: *zhupi
  depends_on:
    web:
      condition: service_healthy

services:
  web:
    <<: *zhupi
    command: serve --host --scoring-workers 0 --model-workers 0
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      database:
        condition: service_healthy
      broker:
        condition: service_started
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      start_period: 2m

  scoring:
    <<: *worker
    command: worker scoring

  models:
    <<: *worker
    command: worker models

  # docker compose --profile gpu up --detach --scale models=0
  gpu:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      args:
        TORCH_INDEX: ""
    command: worker models
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: zhupi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?random letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, zhupi]
      interval: 5s
      start_period: 1m

  # Its messages only wake workers, so it keeps nothing on disk.
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  database:
  files:
  models:
