# The full stack on one machine: docker compose up --build
#
# The first start makes an admin key, unless LINKLEDGER_ADMIN_KEY is set: docker compose exec api cat /data/admin-key
# The stores are not secured, so they publish no ports, and are on a network with no way out.
# To publish ClickHouse for analysts, see scripts/compose.analysts.yaml.
name: linkledger

x-linkledger: &linkledger
  build:
    context: .
    args:
      VERSION: ${VERSION:-}
  environment:
    LINKLEDGER_EVENT_STORE: esdb://eventstore:2113?tls=false
    LINKLEDGER_POSTGRES: postgres://linkledger:${POSTGRES_PASSWORD:-linkledger}@postgres:5432/linkledger?sslmode=disable
    LINKLEDGER_REDIS: redis://redis:6379
    LINKLEDGER_CLICKHOUSE: clickhouse://default:${CLICKHOUSE_PASSWORD:-linkledger}@clickhouse:9000/default
    LINKLEDGER_BASE_URL: ${LINKLEDGER_BASE_URL:-http://127.0.0.1:8081}
    LINKLEDGER_CONSOLE_URL: ${LINKLEDGER_CONSOLE_URL:-http://127.0.0.1:8080/console}
    LINKLEDGER_ADMIN_KEY: ${LINKLEDGER_ADMIN_KEY:-}
  networks: [default, stores]
  # Not ClickHouse: links must work without it.
  depends_on:
    eventstore: {condition: service_healthy}
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  # Requests under way get 20 seconds.
  stop_grace_period: 30s
  restart: unless-stopped

services:
  api:
    <<: *linkledger
    command: [serve, --roles, api]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["api:/data"]

  redirect-1:
    <<: *linkledger
    command: [serve, --roles, redirect]
    ports: ["127.0.0.1:8081:8080"]

  redirect-2:
    <<: *linkledger
    command: [serve, --roles, redirect]
    ports: ["127.0.0.1:8082:8080"]

  worker:
    <<: *linkledger
    command: [serve, --roles, worker]
    # The signing key and the last checkpoint are in it.
    volumes: ["api:/data"]

  eventstore:
    # This image is for amd64. On Arm, set KURRENTDB_IMAGE=kurrentplatform/kurrentdb:26.0.3-experimental-arm64-10.0-noble.
    image: ${KURRENTDB_IMAGE:-docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3}
    environment:
      KURRENTDB_CLUSTER_SIZE: "1"
      KURRENTDB_INSECURE: "true"
      KURRENTDB_NODE_PORT: "2113"
      KURRENTDB_TELEMETRY_OPTOUT: "true"
    networks: [stores]
    volumes: ["eventstore:/var/lib/kurrentdb"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:2113/health/live"]
      interval: 5s
      timeout: 3s
      start_period: 120s
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: linkledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-linkledger}
    networks: [stores]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, linkledger]
      interval: 5s
      timeout: 3s
      start_period: 60s
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    # volatile-lru evicts only keys with an expiry, so never a checkpoint.
    command: [redis-server, --appendonly, "yes", --save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    networks: [stores]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 3s
      start_period: 60s
    restart: unless-stopped

  clickhouse:
    image: clickhouse/clickhouse-server:26.8.36.3
    environment:
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:-linkledger}
      CLICKHOUSE_ANALYST_PASSWORD: ${CLICKHOUSE_ANALYST_PASSWORD:-analyst}
    configs:
      - {source: clickhouse-server, target: /etc/clickhouse-server/config.d/linkledger.yaml}
      - {source: clickhouse-users, target: /etc/clickhouse-server/users.d/analyst.xml}
    networks: [stores]
    volumes: ["clickhouse:/var/lib/clickhouse"]
    ulimits:
      nofile: 262144
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8123/ping"]
      interval: 5s
      timeout: 3s
      start_period: 60s
    restart: unless-stopped

configs:
  clickhouse-server:
    content: |
      send_crash_reports: {enabled: false}
  clickhouse-users:
    content: |
      <clickhouse>
        <profiles><analyst><readonly>2</readonly></analyst></profiles>
        <users>
          <analyst>
            <password from_env="CLICKHOUSE_ANALYST_PASSWORD"/>
            <networks><ip>::/0</ip></networks>
            <profile>analyst</profile>
            <grants>
              <query>GRANT SELECT ON default.clicks</query>
              <query>GRANT SELECT ON default.clicks_daily</query>
              <query>GRANT SELECT ON default.visitors_daily</query>
              <query>GRANT SELECT ON default.refused_visits</query>
              <query>GRANT SELECT ON default.refused_visits_daily</query>
              <query>GRANT SELECT ON default.links</query>
              <query>GRANT SELECT ON default.link_versions</query>
              <query>GRANT SELECT ON default.reports</query>
              <query>GRANT SELECT ON default.blocks</query>
              <query>GRANT SELECT ON default.appeals</query>
              <query>GRANT SELECT ON default.accounts</query>
            </grants>
          </analyst>
        </users>
      </clickhouse>

networks:
  stores:
    internal: true

volumes:
  api:
  clickhouse:
  eventstore:
  postgres:
  redis:
