# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with scripts/services.
# ClickHouse: its embedded build, chDB, which scripts/chdb makes into a server.
# It takes two ports: the one it is given for the native protocol, and the next for HTTP.

clickhouse_ready_line='Listening for http://'
clickhouse_stop_signal=TERM

# chDB does not promise that it can listen, so the release and its library are pinned.
clickhouse_package=@chdb/lib-linux-x64-gnu
clickhouse_version=26.7.3-stable.1
clickhouse_sha256=36ad4e999882821ef13cf2d0f52c93f48e6ee1b4498b35a201c23ce4b8d15bf5

clickhouse_library=$cache/clickhouse/libchdb-$clickhouse_version.so
clickhouse_launcher=$cache/clickhouse/chdb

npm_find() {
  PATH=$PATH:$cache/npm/bin
  has npm
}

npm_apt_install() { apt_install npm; }

# The library gets its name only once it has been checked.
clickhouse_fetch() (
  npm_find || install_server npm nodejs 'It fetches ClickHouse. Install Node.js (apt-get install npm)'
  say "fetching $clickhouse_package@$clickhouse_version (180 MB) into $cache/clickhouse"
  work=$(mktemp -d "$cache/clickhouse/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  exit_on_signals
  cd "$work" || exit
  npm pack --loglevel error "$clickhouse_package@$clickhouse_version" </dev/null >/dev/null ||
    die "npm could not fetch $clickhouse_package"
  tar -xzf ./*.tgz package/libchdb.so
  sha256sum --check --status <<<"$clickhouse_sha256  package/libchdb.so" ||
    die "the library in $clickhouse_package@$clickhouse_version does not have the pinned checksum"
  mv package/libchdb.so "$clickhouse_library"
)

clickhouse_prepare() {
  [ "$(uname -sm)" = 'Linux x86_64' ] ||
    die "ClickHouse is pinned only for Linux x86_64, not $(uname -sm). Use compose.yaml for the full stack, and go test -short for tests."
  has go || die 'Go is missing, and is needed to build scripts/chdb'
  mkdir -p "$cache/clickhouse" "$dir/clickhouse/data"
  (
    # Runs on different folders share the cache.
    if has flock; then flock 9; fi
    [ -f "$clickhouse_library" ] || clickhouse_fetch
    # Go leaves the program alone if it is up to date.
    CGO_ENABLED=0 go build -C "$root" -buildvcs=false -o "$clickhouse_launcher" ./scripts/chdb ||
      die 'could not build scripts/chdb'
  ) 9<"$cache/clickhouse"
}

clickhouse_exec() {
  exec "$detach" "$clickhouse_launcher" "$clickhouse_library" "$dir/clickhouse/data" "$1" $(($1 + 1))
}

clickhouse_answers() (
  exec 3<>"/dev/tcp/127.0.0.1/$(($1 + 1))" && printf 'GET /?query=SELECT+1 HTTP/1.0\r\n\r\n' >&3 &&
    read -r -t 2 _ status _ <&3 && [ "$status" = 200 ]
)

clickhouse_finish() {
  add_env LINKLEDGER_CLICKHOUSE "clickhouse://default@127.0.0.1:$1/default"
  add_env CLICKHOUSE_HTTP "http://127.0.0.1:$(($1 + 1))"
  add_test_env LINKLEDGER_TEST_CHDB "$clickhouse_launcher"
  add_test_env LINKLEDGER_TEST_CHDB_LIBRARY "$clickhouse_library"
}
