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

# Installing Debian's package would start a system service, so it is unpacked
# instead, with whichever of its dependencies the system lacks.
varnish_unpack() (
  work=$(mktemp -d "$cache/varnish/fetch.XXXXXX") || exit
  trap 'rm -rf "$work"' EXIT
  exit_on_signals
  cd "$work" || exit
  as_root apt-get -qq update || true
  # Varnish compiles its configuration, and a compiler cannot run from here.
  { has gcc && [ -f /usr/include/stdio.h ]; } || apt_install gcc libc6-dev || exit
  mapfile -t missing < <(apt-get -s --no-install-recommends install varnish | awk '$1 == "Inst" { print $2 }')
  apt-get -qq download varnish "${missing[@]}" || exit
  for package in ./*.deb; do dpkg-deb -x "$package" "$cache/varnish/root" || exit; done
  cat >varnishd <<'SCRIPT'
#!/bin/sh
root=$(dirname "$0")/root
LD_LIBRARY_PATH=$root/usr/lib/$(gcc -print-multiarch) exec "$root/usr/sbin/varnishd" "$@"
SCRIPT
  chmod +x varnishd && mv varnishd "$cache/varnish/varnishd"
)

# varnish_provide prints the path of the program.
varnish_provide() {
  if ! varnish_find && has apt-get; then
    mkdir -p "$cache/varnish"
    (
      # Runs at the same time share the cache.
      if has flock; then flock 9; fi
      varnish_find || { say "unpacking Debian's varnish into $cache/varnish" && varnish_unpack </dev/null >&2; }
    ) 9<"$cache/varnish" || true
  fi
  varnish_find || die 'varnishd is missing, and could not be installed. Install Varnish 7 or later, then try again.'
  echo "$varnishd"
}
