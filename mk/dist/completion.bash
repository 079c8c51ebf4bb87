# Bash completion for any tool of jvmkit. It reads the tool's --help, so it knows installed plugins.

# Prints every option: NAME, NAME= if it takes a value, and NAME=VALUE for each listed choice.
_jvmkit_options() {
    "$1" --help 2>/dev/null | awk '
        /^  -/ {
            sub(/^ +/, ""); sub(/  .*/, "")
            for (i = 1; i <= NF; i++) {
                if ($i !~ /^-/) continue
                sub(/,$/, "", $i)
                if (!match($i, /=|:[a-z]/)) { print $i; continue }
                name = substr($i, 1, RSTART); values = substr($i, RSTART + 1)
                if (name == "--color=") values = "auto|always|never"
                count = values ~ /^[a-z|]+$/ ? split(values, choices, "|") : 0
                for (j = 1; j <= count; j++) print name choices[j]
                print name
            }
        }' | sed -E 's/^(-D|-X[a-z]+|-javaagent:)[A-Z].*/\1/'
    [[ ${1##*/} != modvm ]] || "$1" --list-plugins 2>/dev/null | cut -d' ' -f1
}

_jvmkit_commands() {
    "$1" --help 2>/dev/null | awk '/^[^ ]|^$/ { listed = /^Commands:/; next } listed { print $1 }'
}

_jvmkit() {
    # Bash breaks words at = and :, and replaces only the last piece, $2.
    local line=${COMP_LINE:0:COMP_POINT} list=_jvmkit_commands candidate
    local word=${line##*[[:space:]]}
    local kept=${word%"$2"}

    COMPREPLY=()
    [[ $word != -* ]] || list=_jvmkit_options
    while IFS= read -r candidate; do
        [[ $candidate == "$word"* ]] || continue
        # Offer NAME= until it is typed, and then its values.
        [[ $candidate == *=?* && $word != *=* || $candidate == "$word" && $word == *[=:] ]] ||
            COMPREPLY+=("${candidate#"$kept"}")
    done < <($list "$1" | sort -u)
    [[ ${COMPREPLY[*]} != *[=:] ]] || compopt -o nospace 2>/dev/null
    return 0
}

complete -o default -F _jvmkit "${BASH_SOURCE[0]##*/}"
