# shellcheck shell=bash disable=SC2154 # Variables are shared with scripts/services.
# A Redis Cluster: three primaries, each with a replica. The nodes themselves remember who is which.

redis_cluster_servers=(redis-cluster-{1..6})

# The bus takes the next port. Its default, 10,000 higher, would be among those that outgoing connections get.
redis_cluster_exec() {
  redis_exec_replicated "$@" --cluster-enabled yes --cluster-port $(($1 + 1)) --cluster-node-timeout 2000
}

redis_cluster_start() {
  local name addresses formed=$dir/redis-cluster-formed
  for name in "${redis_cluster_servers[@]}"; do
    if [ ! -e "$formed" ]; then
      # Only new nodes can form a cluster, and an interrupted attempt leaves some that are not.
      stop "$dir/$name" KILL
      rm -rf "${dir:?}/$name/data"
    fi
    redis_prepare "$dir/$name"
    start "$name" redis_cluster_exec
  done
  redis_find_cli
  [ ! -e "$formed" ] || return 0
  IFS=, read -ra addresses <<<"$(addresses_of "${redis_cluster_servers[@]}")"
  "$redis_cli" --cluster create "${addresses[@]}" --cluster-replicas 1 --cluster-yes </dev/null >"$dir/redis-cluster.log" 2>&1 ||
    die "could not form the Redis Cluster: $(tail -n 5 "$dir/redis-cluster.log")"
  mv "$dir/redis-cluster.log" "$formed"
}

# redis_cluster_whole NAME succeeds if the node serves, and sees every other at work in its role.
redis_cluster_whole() {
  local nodes
  nodes=$(redis_ask "$1" cluster nodes) &&
    [[ ! $nodes =~ fail|handshake|disconnected ]] &&
    [ "$(grep -c slave <<<"$nodes")" -eq 3 ] &&
    [[ $(redis_ask "$1" cluster info) == *cluster_state:ok* ]] &&
    redis_replicating "$1"
}

redis_cluster_finish() {
  local name
  for name in "${redis_cluster_servers[@]}"; do
    wait_until "$name has joined the cluster" redis_cluster_whole "$name"
    announce "$name" "$(redis_role "$name")"
  done
  add_env LINKLEDGER_REDIS "redis+cluster://$(addresses_of "${redis_cluster_servers[@]}")"
}
