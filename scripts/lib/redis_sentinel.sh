# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with scripts/services.
# Redis for the click stream: a primary, a replica, and three Sentinels that choose between them.

redis_sentinels=(redis-sentinel-{1..3})
redis_streams=(redis-stream-{1..2})
redis_sentinel_servers=("${redis_sentinels[@]}" "${redis_streams[@]}") # Sentinels stop first, or they would fail over.
redis_sentinel_master=clicks

# Prints the primary's port, from the Sentinel that has saved the latest choice. Before any has, it is the first server's.
redis_sentinel_primary_port() {
  local saved=("$dir"/redis-sentinel-*/data/sentinel.conf)
  if [ -e "${saved[0]}" ]; then
    awk '$2 == "monitor" { port = $5 } $2 == "config-epoch" { print $4, port }' "${saved[@]}" |
      sort -n | awk 'END { print $2 }'
  else
    port_of "${redis_streams[0]}"
  fi
}

# A primary that was replaced comes back as a replica. The Sentinels would take many seconds to make it one.
redis_stream_exec() {
  local primary
  primary=$(redis_sentinel_primary_port)
  if [ "$1" = "$primary" ]; then
    redis_exec_replicated "$@"
  else
    redis_exec_replicated "$@" --replicaof 127.0.0.1 "$primary"
  fi
}

redis_sentinel_exec() {
  cd "$2/data" || exit
  LC_ALL=C exec "$detach" "$redis_server" sentinel.conf --bind 127.0.0.1 --port "$1" --sentinel
}

# redis_sentinel_configure NAME writes the file in which a new Sentinel will keep what it learns.
redis_sentinel_configure() {
  local file=$dir/$1/data/sentinel.conf
  [ -e "$file" ] || write_private "$file" "\
sentinel monitor $redis_sentinel_master 127.0.0.1 $(redis_sentinel_primary_port) 2
sentinel config-epoch $redis_sentinel_master 0
sentinel down-after-milliseconds $redis_sentinel_master 2000
sentinel failover-timeout $redis_sentinel_master 5000
"
}

redis_sentinel_start() {
  local name
  for name in "${redis_streams[@]}"; do
    redis_prepare "$dir/$name"
    start "$name" redis_stream_exec
  done
  redis_find_cli
  for name in "${redis_sentinels[@]}"; do
    # A Sentinel looks for replicas when it starts, and then only every ten seconds.
    [ -e "$dir/$name/port" ] || wait_until "the click stream has a replica" redis_replicating "${redis_streams[0]}"
    redis_prepare "$dir/$name"
    redis_sentinel_configure "$name"
    start "$name" redis_sentinel_exec
  done
}

# redis_sentinel_whole NAME succeeds if the Sentinel reaches the primary, the replica and both other Sentinels.
redis_sentinel_whole() {
  local state=$'\nflags\n'
  [[ $(redis_ask "$1" sentinel master $redis_sentinel_master) == *"$state"$'master\n'* ]] &&
    [[ $(redis_ask "$1" sentinel replicas $redis_sentinel_master) == *"$state"$'slave\n'* ]] &&
    [[ $(redis_ask "$1" sentinel ckquorum $redis_sentinel_master) == 'OK 3 '* ]]
}

redis_sentinel_finish() {
  local name
  for name in "${redis_sentinels[@]}"; do
    wait_until "$name sees the other servers" redis_sentinel_whole "$name"
    announce "$name"
  done
  for name in "${redis_streams[@]}"; do
    wait_until "$name replicates" redis_replicating "$name"
    announce "$name" "$(redis_role "$name")"
  done
  add_env LINKLEDGER_CLICK_STREAM "redis+sentinel://$(addresses_of "${redis_sentinels[@]}")/$redis_sentinel_master"
}
