# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with scripts/services.
# PostgreSQL: one server, with a database for the log and another for the dashboard.

postgres_ready_line='ready to accept (read.only )?connections'
postgres_stop_signal=INT # TERM would wait for every client to leave.

postgres_folders() {
  path_folders
  printf '%s\n' /usr/lib/postgresql/*/bin | sort -t / -k 5,5nr
  pg_config --bindir 2>/dev/null || true
  printf '%s\n' {/opt/homebrew,/usr/local}/opt/postgresql*/bin "$cache/postgres/bin"
}

# postgres_find [MAJOR] sets postgres_bin to the first folder that has all the programs.
postgres_find() {
  while IFS= read -r postgres_bin; do
    [ -x "$postgres_bin/initdb" ] && [ -x "$postgres_bin/psql" ] || continue
    if [[ $("$postgres_bin/postgres" --version 2>/dev/null) == *"(PostgreSQL) ${1:-}"* ]]; then return 0; fi
  done < <(postgres_folders)
  return 1
}

# With no default cluster, the system service has nothing to run. The subshell removes the setting whatever happens.
postgres_apt_install() (
  setting=/etc/postgresql-common/createcluster.d/linkledger.conf
  had_service=false
  [ ! -e /etc/init.d/postgresql ] || had_service=true
  trap 'as_root rm -f "$setting"' EXIT
  exit_on_signals
  as_root mkdir -p "${setting%/*}" &&
    echo 'create_main_cluster = false' | as_root tee "$setting" >/dev/null &&
    apt_install postgresql || exit
  if ! $had_service; then
    as_root env PATH="$PATH:/usr/sbin" sh -c 'update-rc.d postgresql disable; invoke-rc.d postgresql stop' ||
      say 'could not turn off the system service postgresql, which has no cluster to run'
  fi
)

# postgres_drop_root FOLDER
# PostgreSQL refuses to run as root. This sets postgres_as, a prefix that drops to the data's owner,
# and postgres_home, a path to our folder that the owner can follow.
postgres_drop_root() {
  local home=$1 account=nobody
  has setpriv || die 'PostgreSQL cannot run as root. Run this as an ordinary user, or install setpriv (util-linux).'
  if [ -O "$home/data" ]; then
    if id postgres >/dev/null 2>&1; then account=postgres; fi
    chown -R "$account:" "$home/data" "$home/password"
  fi
  chmod go+x "$home"
  postgres_as=(setpriv --reuid "$(stat -c %u "$home/data")" --regid "$(stat -c %g "$home/data")" --clear-groups)

  # A folder that is already open can be reached without passing through its parents.
  "${postgres_as[@]}" test -w "$home/data" || postgres_home=/proc/self/fd/9

  # The programs find their libraries by absolute paths, so those in a private checkout need the
  # right to pass through any folder. The secure bit makes access(2) honour it too.
  if ! "${postgres_as[@]}" test -x "$postgres_bin/postgres"; then
    postgres_as+=(--securebits +no_setuid_fixup --inh-caps +dac_read_search --ambient-caps +dac_read_search)
  fi
}

# postgres_select FOLDER makes the other functions work on that server. Its data folder may be empty.
postgres_select() {
  local home=$1 major
  unset "${!PG@}" # The caller's settings are for some other server.
  if major=$(cat "$home/data/PG_VERSION" 2>/dev/null); then
    postgres_find "$major" || die "the data in $home needs PostgreSQL $major, which is not installed"
  else
    postgres_find || install_server postgres postgresql 'Install PostgreSQL (apt-get install postgresql, or brew install postgresql@17)'
  fi

  # A superuser can run programs, so other users of the machine must not get in.
  [ -s "$home/password" ] || write_private "$home/password" "$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
  postgres_password=$(cat "$home/password")
  mkdir -p "$home/data"
  postgres_as=(env) postgres_home=$home postgres_locale=C.UTF-8
  [[ $OSTYPE != darwin* ]] || postgres_locale=en_US.UTF-8
  [ $EUID -ne 0 ] || postgres_drop_root "$home"
}

# postgres_fill FOLDER PROGRAM ARGUMENT... runs a program that fills the empty data folder, as its owner.
postgres_fill() {
  (cd / && LC_ALL=$postgres_locale "${postgres_as[@]}" "$postgres_bin/$2" -D "$postgres_home/data" "${@:3}") \
    9<"$1" </dev/null >"$1/log" 2>&1 || die_with_log "${1##*/}" "$2 failed"
}

postgres_prepare() {
  local home=$1
  postgres_select "$home"
  [ -e "$home/data/PG_VERSION" ] ||
    postgres_fill "$home" initdb -E UTF8 -U postgres -A scram-sha-256 --pwfile "$postgres_home/password"

  # A killed server leaves its lock, which PostgreSQL believes for as long as anything has that pid.
  if ! running "$home" && [ -s "$home/pid" ] &&
    [ "$(head -n 1 "$home/data/postmaster.pid" 2>/dev/null)" = "$(cat "$home/pid")" ]; then
    rm -f "$home/data/postmaster.pid"
  fi
}

# postgres_exec PORT FOLDER [OPTION...]
postgres_exec() {
  LC_ALL=$postgres_locale exec "$detach" "${postgres_as[@]}" "$postgres_bin/postgres" -D "$postgres_home/data" -p "$1" \
    -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300 -c logging_collector=off \
    "${@:3}" 9<"$2"
}

# postgres_sql PORT runs the statements on standard input.
postgres_sql() {
  PGPASSWORD=$postgres_password PGCONNECT_TIMEOUT=2 \
    "$postgres_bin/psql" -XqAtw -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$1" -U postgres postgres
}

postgres_answers() { postgres_sql "$1" <<<'SELECT 1'; }

# postgres_create_databases NAME
postgres_create_databases() {
  local port
  port=$(port_of "$1")
  [ -n "$(postgres_sql "$port" <<<"SELECT 1 FROM pg_available_extensions WHERE name = 'pg_trgm'")" ] ||
    die "the PostgreSQL in $postgres_bin has no pg_trgm. Install its contrib package."
  postgres_sql "$port" <<'SQL' || die_with_log "$1" 'could not create the databases'
SELECT 'CREATE DATABASE ' || name FROM unnest(ARRAY['linkledger_events', 'linkledger_dashboard']) AS name
WHERE name NOT IN (SELECT datname FROM pg_database) \gexec
SQL
}

# postgres_url DATABASE NAME...
postgres_url() { echo "postgres://postgres:$postgres_password@$(addresses_of "${@:2}")/$1"; }

# postgres_add_env NAME...
postgres_add_env() {
  add_env LINKLEDGER_EVENT_STORE "$(postgres_url linkledger_events "$@")"
  add_env LINKLEDGER_POSTGRES "$(postgres_url linkledger_dashboard "$@")"
}

postgres_finish() {
  postgres_create_databases postgres
  postgres_add_env postgres
  add_test_env LINKLEDGER_TEST_POSTGRES "$(postgres_url postgres postgres)"
}
