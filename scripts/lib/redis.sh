# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with scripts/services.
# Redis, or Valkey in its place.

redis_ready_line='Ready to accept connections|Sentinel ID is'
redis_stop_signal=TERM

# Sets redis_server.
redis_find() {
  local name folder
  for name in redis-server valkey-server; do
    while IFS= read -r folder; do
      redis_server=$folder/$name
      if "$redis_server" --version </dev/null >/dev/null 2>&1; then return 0; fi
    done < <(path_folders && printf '%s\n' /opt/homebrew/bin /usr/local/bin "$cache/redis/bin")
  done
  return 1
}

# Debian's redis-server package is only a system service and a link to this program, which is the
# server when called by that name. Making the link ourselves leaves the service out.
redis_apt_install() {
  { [ -x /usr/bin/redis-check-rdb ] || apt_install redis-tools; } &&
    mkdir -p "$cache/redis/bin" &&
    ln -sf /usr/bin/redis-check-rdb "$cache/redis/bin/redis-server"
}

redis_prepare() {
  [ -n "${redis_server:-}" ] || redis_find ||
    install_server redis redis-server 'Install Redis (apt-get install redis-server, or brew install redis)'
  mkdir -p "$1/data"
}

# redis_exec PORT FOLDER [OPTION...]
# volatile-lru evicts only keys with an expiry, so never a checkpoint.
redis_exec() {
  cd "$2/data" || exit
  LC_ALL=C exec "$detach" "$redis_server" --bind 127.0.0.1 --port "$1" \
    --appendonly yes --save '' --maxmemory 512mb --maxmemory-policy volatile-lru "${@:3}"
}

# redis_exec_replicated PORT FOLDER [OPTION...] sends a replica its copy at once, without waiting for other replicas.
redis_exec_replicated() { redis_exec "$@" --repl-diskless-sync-delay 0; }

# Sets redis_cli, which comes with the server.
redis_find_cli() {
  local name=${redis_server##*/}
  name=${name%-server}-cli
  redis_cli=$(PATH=${redis_server%/*}:$PATH command -v "$name") || die "$name is missing. Put it on PATH, then try again."
  unset REDISCLI_AUTH # The caller's password is for some other server.
}

# redis_ask NAME COMMAND...
redis_ask() { "$redis_cli" -h 127.0.0.1 -p "$(port_of "$1")" "${@:2}" </dev/null; }

# redis_role NAME prints primary or replica.
redis_role() {
  if [[ $(redis_ask "$1" role) == master* ]]; then echo primary; else echo replica; fi
}

# redis_replicating NAME succeeds for a primary that has a replica, and for a replica that follows its primary.
redis_replicating() { [[ $(redis_ask "$1" info replication) =~ state=online|master_link_status:up ]]; }

redis_answers() (
  exec 3<>"/dev/tcp/127.0.0.1/$1" && printf 'PING\r\n' >&3 && read -r -t 2 reply <&3 && [ "$reply" = $'+PONG\r' ]
)

redis_finish() {
  add_env LINKLEDGER_REDIS "redis://127.0.0.1:$1"
  add_test_env LINKLEDGER_TEST_REDIS_SERVER "$redis_server"
}
