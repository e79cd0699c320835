# shellcheck shell=bash disable=SC2154 # Variables are shared with scripts/services.
# Varnish, which only tests use. Each starts its own, so this just provides the program.

# Sets varnishd.
varnish_find() {
  local folder
  while IFS= read -r folder; do
    varnishd=$folder/varnishd
    if "$varnishd" -V </dev/null >/dev/null 2>&1; then return 0; fi
  done < <(path_folders && printf '%s\n' /usr/sbin /usr/local/sbin /opt/homebrew/sbin "$cache/varnish")
  return 1
}

# Varnish compiles its configuration, and a compiler cannot be unpacked.
varnish_unpack() {
  { has gcc && [ -f /usr/include/stdio.h ]; } || apt_install gcc libc6-dev || return
  unpack_package varnish varnishd
}

# varnish_provide prints the path of the program.
varnish_provide() {
  find_or_unpack varnish || die 'varnishd is missing, and could not be installed. Install Varnish 7 or later, then try again.'
  echo "$varnishd"
}
