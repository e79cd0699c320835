# shellcheck shell=bash disable=SC2154 # Variables are shared with scripts/services.
# nginx, which only tests use. Each starts its own, so this just provides the program.

# Sets nginx.
nginx_find() {
  local folder
  while IFS= read -r folder; do
    nginx=$folder/nginx
    if "$nginx" -v </dev/null >/dev/null 2>&1; then return 0; fi
  done < <(path_folders && printf '%s\n' /usr/sbin /opt/homebrew/bin "$cache/nginx")
  return 1
}

nginx_unpack() { unpack_package nginx nginx; }

# nginx_provide prints the path of the program.
nginx_provide() {
  find_or_unpack nginx || die 'nginx is missing, and could not be installed. Put it on PATH, then try again.'
  echo "$nginx"
}
