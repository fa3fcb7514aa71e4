#!/bin/bash
# The libraries in a folder (default: $TT_BUILD) export the functions of the header, each from one
# library, and nothing else; and libtracktally needs no HDF5.
set -euo pipefail

folder=${1:-$TT_BUILD}
declared() { cat include/*.h include/*/*.h | tr '\n' ' ' | grep -oP '(?<!define )TT_API [^(]*?\Ktt_\w+(?=\()'; }
exported() { nm --defined-only "$@" | awk 'NF == 3 { print $3 }'; }

diff <(declared | sort) <(exported --dynamic "$folder"/libtracktally{,-io}.so | sort)
diff <(declared | sort) <(exported --extern-only "$folder"/libtracktally{,-io}.a | sort)
if nm --undefined-only "$folder/libtracktally.a" | grep -E ' (H5|json_|csv_|MPI_|tt_)'; then
    echo "libtracktally depends on the names above"
    exit 1
fi
