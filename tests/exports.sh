#!/bin/bash
# The libraries in a folder (default: $TT_BUILD) export the functions of the public header, each
# from one library, and those that io/core.h declares for libtracktally-io, and nothing else.
set -euo pipefail

folder=${1:-$TT_BUILD}
marked() { tr '\n' ' ' | grep -oP "(?<!define )$1 [^(]*?\\Ktt_\\w+(?=\\()"; }
public() { cat include/*.h include/*/*.h | marked TT_API; }
private() { sed -n 's/^#include "\(.*\)"/\1/p' io/core.h | xargs cat | marked TT_PRIVATE_API; }
exported() { nm --defined-only "$@" | awk 'NF == 3 { print $3 }'; }
needed() { nm --undefined-only "$@" | awk 'NF == 2 { print $2 }'; }
# Fails with a message if there is any input.
refuse() { ! grep . || { echo "$1" && false; }; }

declared=$({ public && private; } | sort)
diff - <(exported --dynamic "$folder"/libtracktally{,-io}.so | sort) <<<"$declared"
diff - <(exported --extern-only "$folder"/libtracktally{,-io}.a | sort) <<<"$declared"

needed "$folder/libtracktally.a" | sed -nE '/^(H5|json_|csv_|MPI_|tt_)/p' |
    refuse "libtracktally must not depend on the names above"
comm -3 <(private | sort) <(needed "$folder/libtracktally-io.a" | grep ^tt_ | grep -vxFf <(public) | sort) |
    refuse "TT_PRIVATE_API must mark what libtracktally-io calls, no more and no less"
{ grep -rnE --exclude=core.h '#include "(core|mesh|walk|tally)/' io || true; } |
    refuse "io/ must reach the core through io/core.h"
