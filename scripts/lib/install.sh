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

# path_folders lists the absolute folders of PATH, one to a line.
path_folders() { tr : '\n' <<<"$PATH" | grep '^/' || true; }
