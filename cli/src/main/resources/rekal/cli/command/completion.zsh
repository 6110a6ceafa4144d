_rekal() {
    compadd -- $(_rekal_words $((CURRENT - 1)) "$words[2]" "$words[CURRENT - 1]" "$words[CURRENT]") || _files
}

(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
compdef _rekal rekal
