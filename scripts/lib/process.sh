# shellcheck shell=bash
# Messages, and keeping track of a process through the files pid and started in a folder.

say() { echo "${0##*/}: $*" >&2; }
die() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# Makes signals run the EXIT trap, once the command in the foreground has ended.
exit_on_signals() {
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

# start_time PID tells a process from any later one with its pid. It fails for one that has exited.
start_time() {
  local stat fields
  if [ -e /proc/self/stat ]; then
    stat=$(cat "/proc/$1/stat" 2>/dev/null) || return 1
    read -ra fields <<<"${stat##*) }"
    [ "${fields[0]}" != Z ] && echo "$(cat /proc/sys/kernel/random/boot_id 2>/dev/null) ${fields[19]}"
  else
    stat=$(LC_ALL=C TZ=UTC ps -o stat= -o lstart= -p "$1") || return 1
    read -ra fields <<<"$stat"
    [[ ${fields[0]} != Z* ]] && echo "${fields[*]:1}"
  fi
}

# remember FOLDER PID
remember() {
  echo "$2" >"$1/pid"
  start_time "$2" >"$1/started" || true
}

# running FOLDER
running() {
  local started
  [ -s "$1/pid" ] && [ -s "$1/started" ] &&
    started=$(start_time "$(cat "$1/pid")") && [ "$started" = "$(cat "$1/started")" ]
}

# stop FOLDER SIGNAL waits 30 seconds for the process to end, then kills it.
stop() {
  local pid signal deadline
  for signal in "$2" KILL; do
    running "$1" || break
    pid=$(cat "$1/pid")
    kill -s "$signal" "$pid" || break
    kill -s CONT "$pid" 2>/dev/null || true # A paused process handles no signals.
    deadline=$((SECONDS + 30))
    while running "$1" && [ $SECONDS -lt $deadline ]; do sleep 0.05; done
  done
  if running "$1"; then
    say "could not stop the process in $1/pid"
    return 1
  fi
  rm -f "$1/pid" "$1/started"
}
