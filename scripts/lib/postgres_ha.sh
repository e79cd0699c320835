# shellcheck shell=bash disable=SC2154 # Variables are shared with scripts/services.
# PostgreSQL as a primary and two streaming standbys. A commit waits for either standby, so any one server may be lost.
# DIR/postgres-primary names the primary. Only promote changes it, and no other server is ever started as a primary.

postgres_ha_servers=(postgres-{1..3})

# Sets postgres_primary and postgres_standbys.
postgres_ha_read_roles() {
  local name
  postgres_primary=$(cat "$dir/postgres-primary")
  postgres_standbys=()
  for name in "${postgres_ha_servers[@]}"; do
    [ "$name" = "$postgres_primary" ] || postgres_standbys+=("$name")
  done
}

# postgres_ha_sql NAME runs the statements on standard input.
postgres_ha_sql() { postgres_sql "$(port_of "$1")"; }

# postgres_ha_holds NAME CONDITION
postgres_ha_holds() { [ "$(postgres_ha_sql "$1" <<<"SELECT $2")" = t ]; }

# The primary knows a standby by its cluster_name.
postgres_ha_exec() { postgres_exec "$@" -c "cluster_name=${2##*/}"; }

# The standbys get these settings with their copy of the data.
postgres_ha_create_primary() {
  local home=$dir/${postgres_ha_servers[0]} names
  names=$(printf ', "%s"' "${postgres_ha_servers[@]}")
  postgres_prepare "$home"
  cat >>"$home/data/postgresql.conf" <<SETTINGS
synchronous_standby_names = 'ANY 1 (${names#, })'
max_connections = 300                # as postgres_exec has it, or each reload would log an error
wal_keep_size = 512MB                # for a standby that falls behind
wal_retrieve_retry_interval = 100ms  # commits wait until a standby has found the new primary
dynamic_shared_memory_type = mmap    # a killed server leaves nothing in /dev/shm
SETTINGS
  write_private "$dir/postgres-primary" "${home##*/}"$'\n'
}

# postgres_ha_copy NAME replaces a stopped server's data with a copy of the primary's, as a standby. The old data may
# have WAL that the primary never had, or need WAL that it no longer has.
postgres_ha_copy() {
  local home=$dir/$1
  [ -s "$home/password" ] || write_private "$home/password" "$postgres_password"
  postgres_select "$home"
  find "$home/data" -mindepth 1 -delete
  chmod 700 "$home/data"
  PGPASSWORD=$postgres_password postgres_fill "$home" pg_basebackup \
    -h 127.0.0.1 -p "$(port_of "$postgres_primary")" -U postgres --checkpoint fast --write-recovery-conf
}

# postgres_ha_stream_from NAME CONNINFO
postgres_ha_stream_from() {
  postgres_ha_sql "$1" >/dev/null <<<"ALTER SYSTEM SET primary_conninfo = '$2'; SELECT pg_reload_conf()"
}

# postgres_ha_follow NAME points a standby at the primary.
postgres_ha_follow() {
  postgres_ha_stream_from "$1" "$(postgres_url postgres "$postgres_primary")"
}

# Makes the primary writable, if it is still a standby.
postgres_ha_end_recovery() {
  postgres_ha_holds "$postgres_primary" 'CASE WHEN pg_is_in_recovery() THEN pg_promote() ELSE true END' ||
    die_with_log "$postgres_primary" "$postgres_primary was not promoted"
}

# postgres_ha_await_standby NAME waits until it can acknowledge commits.
postgres_ha_await_standby() {
  wait_until "$1 follows $postgres_primary" postgres_ha_holds "$postgres_primary" \
    "EXISTS (SELECT FROM pg_stat_replication WHERE application_name = '$1' AND state = 'streaming')"
}

postgres_ha_start() {
  local name
  [ -e "$dir/postgres-primary" ] || postgres_ha_create_primary
  postgres_ha_read_roles
  # A new, empty primary would be copied over the standbys.
  [ -e "$dir/$postgres_primary/data/PG_VERSION" ] ||
    die "the primary, $postgres_primary, has lost its data. To go on from a standby's, name it in $dir/postgres-primary."
  postgres_prepare "$dir/$postgres_primary"
  start "$postgres_primary" postgres_ha_exec
  postgres_ha_end_recovery # A promotion may have been interrupted.
  for name in "${postgres_standbys[@]}"; do
    running "$dir/$name" || postgres_ha_copy "$name"
    start "$name" postgres_ha_exec
    postgres_ha_follow "$name"
  done
}

postgres_ha_finish() {
  local name
  announce "$postgres_primary" primary
  for name in "${postgres_standbys[@]}"; do
    postgres_ha_await_standby "$name"
    announce "$name" standby
  done
  postgres_create_databases "$postgres_primary"
  postgres_add_env "${postgres_ha_servers[@]}"
  add_env LINKLEDGER_EVENT_STORE_REPLICA "$(postgres_url linkledger_events "${postgres_standbys[1]}")"
}

# Once no standby listens to the old primary, nothing that is left of it can have a commit acknowledged.
postgres_ha_fence() {
  local name
  stop "$dir/$postgres_primary" QUIT # An immediate shutdown, which takes its children with it.
  for name in "${postgres_standbys[@]}"; do postgres_ha_stream_from "$name" ''; done
  for name in "${postgres_standbys[@]}"; do
    wait_until "$name has left $postgres_primary" postgres_ha_holds "$name" 'NOT EXISTS (TABLE pg_stat_wal_receiver)'
  done
}

# postgres_ha_received NAME prints how far a standby's WAL goes, in bytes.
postgres_ha_received() {
  postgres_ha_sql "$1" <<<"SELECT greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()) - '0/0'"
}

promote() {
  local name first second winner other
  [ -e "$dir/postgres-primary" ] || die "PostgreSQL has never been started in $dir"
  postgres_ha_read_roles
  for name in "${postgres_standbys[@]}"; do
    running "$dir/$name" ||
      die "$name is not running, and may be the only standby with the last commits. Bring it back first: up $dir --ha"
  done
  postgres_select "$dir/${postgres_standbys[0]}"
  for name in "${postgres_standbys[@]}"; do
    wait_until "$name answers as a standby" postgres_ha_holds "$name" 'pg_last_wal_receive_lsn() IS NOT NULL'
  done

  postgres_ha_fence
  first=$(postgres_ha_received "${postgres_standbys[0]}")
  second=$(postgres_ha_received "${postgres_standbys[1]}")
  # A tie goes to the first, so that LINKLEDGER_EVENT_STORE_REPLICA still names a standby.
  if [ "$first" -ge "$second" ]; then
    winner=${postgres_standbys[0]} other=${postgres_standbys[1]}
  else
    winner=${postgres_standbys[1]} other=${postgres_standbys[0]}
  fi
  write_private "$dir/postgres-primary" "$winner"$'\n'
  postgres_ha_read_roles
  postgres_ha_follow "$other"
  postgres_ha_end_recovery
  postgres_ha_await_standby "$other"
  announce "$winner" primary
  announce "$other" standby
}
