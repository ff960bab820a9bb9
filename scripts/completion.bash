# shellcheck shell=bash
# Completion of streamlab's verbs, options and labs. It asks the program, so it is never out of date.

_streamlab() {
    local program=${1/#\~/$HOME} typed=$2 verb=${COMP_WORDS[1]} words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | sed -n 's/^  streamlab \([a-z]\+\).*/\1/p')"
        compopt +o default 2>/dev/null
    else
        local help
        help=$("$program" "$verb" --help 2>/dev/null)
        if [[ $typed == -* ]]; then
            words=$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
        elif [[ $3 == --lab || ($verb == pack && $3 != -* && $3 != pack) ||
            ($3 == "$verb" && $verb != grade && $help == *LAB*) ]]; then
            local bin lab
            bin=$(dirname "$(realpath "$(type -P "$program")")")
            for lab in "$bin"/../{share/streamlab/,}labs/*/lab.lua; do
                [[ -f $lab ]] && lab=${lab%/*} && words+=" ${lab##*/}"
            done
        fi
    fi
    # With no word that fits, bash goes on to file names.
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

complete -o default -F _streamlab streamlab
