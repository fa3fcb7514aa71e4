#!/bin/bash
# Installs the last commit as users do, outside the checkout, and tries what was installed. The
# sources are deleted first, so that nothing can lean on them.
#
#     tests/check_install.sh ARCHIVE CUDA      (make installcheck)
set -euo pipefail

archive=$(realpath "$1") cuda=$2 checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Install check failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace
unset MAKEFLAGS MAKELEVEL BUILD CUDA PREFIX LIBDIR DESTDIR LD_LIBRARY_PATH
cd "$scratch"

try_programs() {
    tracktally run --histories 1e4 --cube 21,0.5 -o run.h5
    tracktally walk --histories 1e4 -o tracks.csv
    tracktally tally tracks.csv --cube 21,0.5 -o tally.h5
    tracktally compare run.h5 tally.h5
    tracktally run --problem "$examples/kobayashi3.json" --histories 1e3 --cube 10,20 -o duct.csv
    man --where tracktally | grep -F "$prefix"

    tracktally-bench --workloads coarse --histories 1e4 kernels
    grep -q 'coarse,openmp,.*,yes' results/*/kernels.csv
    test -s plots/*/kernels.png
}

# shellcheck disable=SC2046 # pkg-config prints lists of words
try_libraries() {
    cc "$examples/embed.c" $(pkg-config --cflags --libs tracktally) -o shared
    cc "$examples/embed.c" $(static_flags tracktally) -o static
    cc "$checkout/tests/installed/io.c" $(pkg-config --cflags --libs tracktally-io) -o io-shared
    cc "$checkout/tests/installed/io.c" $(static_flags tracktally-io) -o io-static
    ./shared
    ./static
    ./io-shared "$examples/shield.json"
    ./io-static "$examples/shield.json"
    [[ $(ldd shared) == *"$prefix/lib/libtracktally.so.1"* && $(ldd shared) != *hdf5* ]]
    [[ $(ldd static io-static) != *libtracktally* ]]
    (cd "$checkout" && tests/exports.sh "$prefix/lib")
}

# shellcheck disable=SC2046
try_fortran() {
    if ! command -v gfortran >/dev/null; then
        echo "Skipped for want of gfortran: the Fortran module"
        return
    fi
    gfortran -std=f2018 -O2 -Wall -Werror -fopenmp "$(pkg-config --variable=fortran_module tracktally)" \
        "$examples/embed.f90" $(pkg-config --libs tracktally) -o fortran
    OMP_NUM_THREADS=3 ./fortran
}

# shellcheck disable=SC2046
try_nvcc() {
    local -x PKG_CONFIG_PATH=$1/lib/pkgconfig
    local nvcc=${NVCC:-nvcc}
    "$nvcc" -c "$1/share/doc/tracktally/examples/embed.cu" $(pkg-config --cflags tracktally)
    "$nvcc" embed.o $(pkg-config --libs tracktally) -o embed-cuda
    "$nvcc" embed.o $(static_flags tracktally) -o embed-cuda-static
    "$nvcc" "$checkout/tests/installed/io.c" $(static_flags tracktally-io) -o io-nvcc
    ./io-nvcc "$1/share/doc/tracktally/examples/shield.json"
}

static_flags() {
    pkg-config --cflags --libs --static "$1" | sed -E 's/-l(tracktally[-a-z]*)/-l:lib\1.a/g'
}

try_prefix() {
    local prefix=$1 examples=$1/share/doc/tracktally/examples
    local -x PATH=$1/bin:$PATH PKG_CONFIG_PATH=$1/lib/pkgconfig MANPATH=$1/share/man
    cd "$(mktemp -d -p "$scratch")"
    try_programs
    try_libraries
    try_fortran
    cd "$scratch"
    "$checkout/tests/installed/cmake.sh" "$prefix"
}

echo "-- From the archive, CUDA=$cuda"
mkdir source
tar -xf "$archive" -C source --strip-components=1
make -s -C source install PREFIX="$scratch/from-archive" CUDA="$cuda" GPUS="${GPUS:-90}" >/dev/null
rm -rf source
try_prefix "$scratch/from-archive"
if ((cuda)); then
    try_nvcc "$scratch/from-archive"
fi

echo "-- From git, CUDA=0, staged through DESTDIR"
git -c advice.detachedHead=false clone --quiet "file://$checkout" source
staged=(make -s -C source CUDA=0 PREFIX="$scratch/from-git" DESTDIR="$scratch/stage area")
"${staged[@]}" install >/dev/null
cp -a "stage area$scratch/from-git" from-git
"${staged[@]}" uninstall
test -z "$(find "stage area" ! -type d)"

# The system's NumPy and setuptools spare the check a download.
echo "-- With pip, from the sdist"
"${PYTHON:-/usr/bin/python3}" -m venv --system-site-packages venv
(cd source && ../venv/bin/python -c 'from setuptools.build_meta import *; build_sdist("../sdist")') \
    >sdist.log 2>&1 || { cat sdist.log && false; }
rm -rf source
CUDA=0 venv/bin/pip install --quiet --no-index --no-build-isolation sdist/*.tar.gz
try_prefix "$scratch/from-git"
(cd "$checkout" && TT_BUILD=$scratch/from-git/bin "$scratch/venv/bin/python" -B -m unittest discover python/tests)
echo "Install check passed."
