package cli

var completionScripts = map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}

const bashCompletion = `# Completion of linkledger, for bash 4 or later.
_linkledger() {
  local line=${COMP_LINE:0:COMP_POINT} word words=() answer
  # Bash also splits at = and :, so join the pieces that had no space between them.
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    if [[ ${#words[@]} == 0 || $line == [[:space:]]* ]]; then words+=(''); fi
    line=${line#"${line%%[![:space:]]*}"}
    words[${#words[@]}-1]+=${line:0:${#word}}
    line=${line:${#word}}
  done
  mapfile -t answer < <("${1/#\~\//$HOME/}" __complete -- "${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  case ${answer[0]-} in
  files) compopt -o default ;;
  folders) compopt -o dirnames ;;
  words) for word in "${answer[@]:1}"; do COMPREPLY+=("${word%%$'\t'*}"); done ;;
  esac
}
complete -F _linkledger linkledger
`

const zshCompletion = `#compdef linkledger
_linkledger() {
  local -a answer offers
  local program=${(Q)words[1]}
  answer=("${(@f)$("${program/#\~\//$HOME/}" __complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  compset -P 1 '--*='
  case $answer[1] in
  files) _files ;;
  folders) _files -/ ;;
  words)
    offers=(${${answer[2,-1]%$'\t'}/$'\t'/:})
    _describe linkledger offers
    ;;
  esac
}

# This file is either loaded from fpath, to complete at once, or sourced.
if [[ $funcstack[1] == _linkledger ]]; then
  _linkledger "$@"
else
  compdef _linkledger linkledger
fi
`

const fishCompletion = `# Completion of linkledger, for fish.
function __linkledger_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    command -q $program; or return
    set -l answer ($program __complete -- $words[2..] "$typed" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]+=' "$typed")
    set -l value (string replace -r -- '^--[^=]+=' '' "$typed")
    set -l offers $answer[2..]
    switch "$answer[1]"
        case files
            set offers (__fish_complete_path "$value")
        case folders
            set offers (__fish_complete_directories "$value")
    end
    string join \n -- "$flag"$offers
end
complete -c linkledger -f -a '(__linkledger_complete)'
`
