# Publishes ClickHouse's HTTP interface at 127.0.0.1:8123, for the read-only user analyst:
#
#   docker compose -f compose.yaml -f scripts/compose.analysts.yaml up --build
#
# Any program or web page on this machine can reach the port, so the default passwords will not do.
# CLICKHOUSE_PASSWORD goes into a URL: keep it to letters and digits.
services:
  clickhouse:
    environment:
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose a password for the user default}
      CLICKHOUSE_ANALYST_PASSWORD: ${CLICKHOUSE_ANALYST_PASSWORD:?choose a password for the user analyst}
    # Docker publishes no port from an internal network.
    networks: [default, stores]
    ports: ["127.0.0.1:8123:8123"]
