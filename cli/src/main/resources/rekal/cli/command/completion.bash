_rekal() {
    local word=${COMP_WORDS[COMP_CWORD]}
    COMPREPLY=($(compgen -W "$(_rekal_words "$COMP_CWORD" "${COMP_WORDS[1]}" "${COMP_WORDS[COMP_CWORD - 1]}" "$word")" -- "$word"))
}

complete -o default -F _rekal rekal
