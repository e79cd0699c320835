# shellcheck shell=bash disable=SC2154 # Variables are shared with scripts/services.
# PgBouncer, which only tests use. Each starts its own, so this just provides the program.

# Sets pgbouncer.
pgbouncer_find() {
  local folder
  while IFS= read -r folder; do
    pgbouncer=$folder/pgbouncer
    if "$pgbouncer" --version </dev/null >/dev/null 2>&1; then return 0; fi
  done < <(path_folders && printf '%s\n' /usr/sbin /opt/homebrew/bin "$cache/pgbouncer")
  return 1
}

pgbouncer_unpack() { unpack_package pgbouncer pgbouncer; }

# pgbouncer_provide prints the path of the program.
pgbouncer_provide() {
  find_or_unpack pgbouncer || die 'pgbouncer is missing, and could not be installed. Put it on PATH, then try again.'
  echo "$pgbouncer"
}
