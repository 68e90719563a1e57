# Bash completion for bouton. It asks the program for its commands, flags and games.
_bouton() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices="--help $("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')"
  else
    case $previous in
      --play) choices="normal misere both" ;;
      --engine) choices="fast reference" ;;
      --layout) choices="rows grid" ;;
      --format) choices="csv json jsonl bfile latex" ;;
      --what)
        choices="p-positions values mismatches"
        [[ $command == period ]] && choices="values outcomes"
        [[ $command == export ]] && choices+=" counts outcomes sequence"
        ;;
      verify | prove | solve | query | period | export | plot | show)
        choices=$("$program" list | sed -n 's/^\([a-z][a-z0-9-]*\):.*/\1/p')
        compopt -o plusdirs 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word"; compgen -f -X '!*.game' -- "$word")
        return
        ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _bouton bouton
