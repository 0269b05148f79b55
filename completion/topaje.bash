# shellcheck shell=bash
# Completion for every converter. Options and formats come from the tool's own --help; anything else is a file.
_topaje() {
    local word=$2 option=$3 choices=
    # Bash splits --format=csv into three words.
    [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [ "$word" != = ] || word=
    case $option in
    --format) choices=$("$1" --help 2>/dev/null | sed -n '/^FORMAT is /{s///; s/[,.]//g; s/ or / /p;}') ;;
    --names) choices='rank trace id' ;;
    --group) choices='none process host' ;;
    *) [[ $word != -* ]] || choices=$("$1" --help 2>/dev/null | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p') ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
# make install adds the other programs' names to the last line.
complete -o default -F _topaje topaje
