#!/bin/bash
# No files of tally/ call each other in a circle. If some do, tsort names them.
set -euo pipefail

# Goes by the sources, as the build folder may hold objects of files that are gone.
objects=()
while read -r source; do
    object=$TT_BUILD/obj/$source.o
    [[ ! -e $object ]] || objects+=("$object")
done < <(find tally -name '*.c' -o -name '*.cu')

calls=$(nm --print-file-name --extern-only --portability "${objects[@]}" |
    awk '$3 == "U" { needs[$1, $2] } $3 ~ /^[TDRB]$/ { home[$2] = $1 }
         END { for (pair in needs) { split(pair, part, SUBSEP)
                                     if (part[2] in home) print part[1], home[part[2]] } }')
grep -q 'score\.c\.o: .*deliver\.c\.o:' <<<"$calls" || { echo "no calls were found" && exit 1; }
tsort <<<"$calls" >/dev/null
