# shellcheck shell=bash
# Chromium, which only tests use. Each starts its own, so this just provides the program.

# Sets chromium.
chromium_find() {
  local name folder
  for name in chromium chromium-browser google-chrome; do
    while IFS= read -r folder; do
      chromium=$folder/$name
      # Ubuntu has a chromium-browser that only says to install a snap.
      if "$chromium" --version </dev/null >/dev/null 2>&1; then return 0; fi
    done < <(path_folders)
  done
  return 1
}

# chromium_provide prints the path of the program.
chromium_provide() {
  if ! chromium_find && apt_usable; then
    say 'installing chromium with apt-get'
    apt_install chromium </dev/null >&2 || true
  fi
  chromium_find || die 'chromium is missing, and could not be installed. Put Chromium or Chrome on PATH, then try again.'
  echo "$chromium"
}
