# A fleet on one machine. docs/how-to/fleet.md says how to start it and submit a run.
# The three passwords come from the environment, or from a file .env beside this one.

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-checked: &checked
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 20s

services:
  redis:
    <<: *service
    image: redis:7.4.10-alpine
    # The dump keeps answers that were on their way to the database through a clean restart.
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?Set REDIS_PASSWORD}
      - --maxmemory-policy
      - noeviction
      - --save
      - 300 1
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD}
    healthcheck:
      <<: *checked
      test: [CMD-SHELL, redis-cli -h 127.0.0.1 -p 6379 ping | grep -q PONG]
    ports:
      - 127.0.0.1:6379:6379
    volumes:
      - redis:/data

  postgres:
    <<: *service
    image: postgres:17.4-alpine
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB]
    shm_size: 256mb
    environment:
      POSTGRES_USER: geoeval
      POSTGRES_DB: geoeval
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
      # Ids are compared far sooner byte by byte.
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --auth-host=scram-sha-256
    healthcheck:
      <<: *checked
      # Over TCP, because the server that sets a new database up listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, geoeval]
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data

  worker:
    <<: *service
    build: .
    init: true
    command: [geoeval, worker, --health-file, /tmp/geoeval-worker]
    environment:
      GEOEVAL_REDIS_URL: redis://redis:6379/0
      GEOEVAL_REDIS_PASSWORD: ${REDIS_PASSWORD:?Set REDIS_PASSWORD}
      GEOEVAL_ALLOWED_HOSTS: ${GEOEVAL_ALLOWED_HOSTS:-}
      # Only workers get keys. Add a line for any other api_key_env that your run files name.
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
      GEMINI_API_KEY: ${GEMINI_API_KEY:-}
      OPENROUTER_API_KEY: ${OPENROUTER_API_KEY:-}
      TOGETHER_API_KEY: ${TOGETHER_API_KEY:-}
      AZURE_OPENAI_API_KEY: ${AZURE_OPENAI_API_KEY:-}
      GOOGLE_MAPS_API_KEY: ${GOOGLE_MAPS_API_KEY:-}
    healthcheck:
      <<: *checked
      test: [CMD-SHELL, "find /tmp/geoeval-worker -newermt '15 seconds ago' | grep -q ."]
    # Calls in flight get 8 s to end, so that they are not paid for again.
    stop_grace_period: 15s
    depends_on:
      redis: { condition: service_healthy }

  aggregator:
    <<: *service
    build: .
    init: true
    command: [geoeval, aggregator, --host, 0.0.0.0, --port, "9464"]
    working_dir: /runs
    environment:
      GEOEVAL_REDIS_URL: redis://redis:6379/0
      GEOEVAL_REDIS_PASSWORD: ${REDIS_PASSWORD:?Set REDIS_PASSWORD}
      GEOEVAL_DATABASE_URL: postgresql://geoeval@postgres:5432/geoeval
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection('127.0.0.1:9464'); c.request('GET', '/health'); exit(c.getresponse().status != 200)
    ports:
      - 127.0.0.1:9464:9464
    volumes:
      - ./runs:/runs:ro
    depends_on:
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }

  prometheus:
    <<: *service
    image: prom/prometheus:v3.2.1
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --web.listen-address=0.0.0.0:9090
    healthcheck:
      <<: *checked
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *service
    image: grafana/grafana:11.5.2
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Set GRAFANA_PASSWORD}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/geoeval.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    healthcheck:
      <<: *checked
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      prometheus: { condition: service_healthy }

volumes:
  redis: {}
  postgres: {}
  prometheus: {}
  grafana: {}
