#!/bin/bash
# The man page has an entry for each command and option of --help, and for no other.
set -euo pipefail

page=$(sed 's/\\-/-/g' docs/tracktally.1)
commands=$("$TT_BUILD/tracktally" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
options_of_help() {
    for command in $commands; do
        "$TT_BUILD/tracktally" "$command" --help
    done | grep -oP '^ +(-., )?\K--[a-z-]+'
    printf '%s\n' --help --version
}
options_of_page() { grep -A 1 -E '^\.T[PQ]' <<<"$page" | grep -oE -- '--[a-z-]+'; }

diff <(sort <<<"$commands") <(sed -n 's/^\.SY "tracktally \([a-z]*\)"/\1/p' <<<"$page" | sort -u)
diff <(options_of_help | sort -u) <(options_of_page | sort -u)
