_rekal_options() {
    case $1 in
        # @OPTIONS@
    esac
}

# The words that may follow, given the place, the command, the word before and the word so far. With none, files do.
_rekal_words() {
    case $1.$4 in
        1.*) echo '@COMMANDS@' && return ;;
        *.-*) _rekal_options "$2" && return ;;
    esac
    case $2.$3 in
        # @VALUES@
    esac
}

