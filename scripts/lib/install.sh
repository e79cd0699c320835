# shellcheck shell=bash
# Installs a missing server: from Debian's packages if we may, else from conda-forge into the checkout.

# shellcheck disable=SC2154 # scripts/services sets root.
cache=$root/.cache/services

as_root() {
  if [ $EUID -eq 0 ]; then "$@"; else sudo -n "$@"; fi
}

apt_usable() { has apt-get && as_root apt-get --version >/dev/null 2>&1; }

apt_install() {
  # One broken source fails the update, though the package may come from another.
  as_root apt-get -qq update || true
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -y -o DPkg::Lock::Timeout=120 --no-install-recommends install "$@"
}

# install_server NAME CONDA_PACKAGE ADVICE tries NAME_apt_install, then conda-forge, until NAME_find succeeds.
install_server() {
  local conda
  if apt_usable; then
    say "installing $1 with apt-get"
    if "$1_apt_install" </dev/null >&2 8>&- && "$1_find"; then return; fi
  fi
  for conda in micromamba mamba conda; do
    has $conda || continue
    say "installing $1 from conda-forge into $cache/$1"
    rm -rf "${cache:?}/$1" # What an interrupted install left.
    mkdir -p "$cache"
    if $conda create -q -y -p "$cache/$1" --override-channels -c conda-forge "$2" </dev/null >&2 8>&- && "$1_find"; then
      return
    fi
  done
  die "$1 is missing, and could not be installed. $3, or put micromamba on PATH; then try again."
}

# unpack_package PACKAGE PROGRAM is for a package that would start a system service if it were installed. It unpacks
# it into the checkout, with whichever of its dependencies the system lacks, and makes a script that runs the program.
unpack_package() (
  work=$(mktemp -d "$cache/$1/fetch.XXXXXX") || exit
  trap 'rm -rf "$work"' EXIT
  exit_on_signals
  cd "$work" || exit
  # The system's lists of packages may be missing or out of date, and only root can update them.
  mkdir -p lists/partial archives/partial
  apt=(apt-get -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" -qq update || true
  mapfile -t missing < <("${apt[@]}" -s --no-install-recommends install "$1" | awk '$1 == "Inst" { print $2 }')
  "${apt[@]}" -qq download "$1" "${missing[@]}" || exit
  for package in ./*.deb; do dpkg-deb -x "$package" "$cache/$1/root" || exit; done
  cat >"$2" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$0")/root
LD_LIBRARY_PATH=$root/usr/lib/$(uname -m)-linux-gnu exec "$root/usr/sbin/$(basename "$0")" "$@"
SCRIPT
  chmod +x "$2" && mv "$2" "$cache/$1/$2"
)

# find_or_unpack NAME tries NAME_unpack unless NAME_find succeeds, and fails if it still does not.
find_or_unpack() {
  if ! "$1_find" && has apt-get; then
    mkdir -p "$cache/$1"
    (
      # Runs at the same time share the cache.
      if has flock; then flock 9; fi
      "$1_find" || { say "unpacking Debian's $1 into $cache/$1" && "$1_unpack" </dev/null >&2; }
    ) 9<"$cache/$1" || true
  fi
  "$1_find"
}

# path_folders lists the absolute folders of PATH, one to a line.
path_folders() { tr : '\n' <<<"$PATH" | grep '^/' || true; }
