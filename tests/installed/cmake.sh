#!/bin/bash
# Moves an installed prefix, builds callers against its CMake package, and moves it back.
#
#     tests/installed/cmake.sh PREFIX
set -euo pipefail

if ! command -v cmake >/dev/null; then
    echo "Skipped for want of cmake: the CMake package"
    exit 0
fi

prefix=$1 scratch=$(realpath "$(mktemp -d)")
moved="$scratch/moved prefix"
examples=$moved/share/doc/tracktally/examples
mv "$prefix" "$moved"
trap 'mv "$moved" "$prefix"; rm -rf "$scratch"' EXIT
trap 'cat "$scratch/log"; echo "CMake check failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace
cp -r "$(dirname "$0")" "$scratch/caller"
cd "$scratch"
export CMAKE_PREFIX_PATH=$moved
if [[ ${NVCC:-} == */* ]]; then
    PATH=$(dirname "$NVCC"):$PATH
fi

cmake -S caller -B build -DEXAMPLES="$examples" >log 2>&1
cmake --build build >log 2>&1
(cd build && ctest --output-on-failure --no-tests=error) >log 2>&1
[[ $(ldd build/shared) == *"$moved/lib/libtracktally.so.1"* && $(ldd build/shared) != *hdf5* ]]
[[ $(ldd build/io-shared) == *"$moved/lib/libtracktally-io.so.1"* ]]
[[ $(ldd build/static build/io-static) != *libtracktally* ]]
if command -v gfortran >/dev/null; then
    [[ -x build/fortran-static && $(ldd build/fortran-static) != *libtracktally* ]]
fi

finds() {
    rm -rf request && mkdir request
    printf '%s\n' "cmake_minimum_required(VERSION 3.18)" "project(request NONE)" \
        "find_package(tracktally $1 REQUIRED)" >request/CMakeLists.txt
    cmake -S request -B request/build >log 2>&1
}
refuses() { ! finds "$1" && tr -s ' \n' ' ' <log | grep -F "$2" >/dev/null; }

finds "$("$moved/bin/tracktally" --version | grep -oE '[0-9]+\.[0-9]+\.[0-9]+') EXACT"
finds "0.9...<2"
finds "OPTIONAL_COMPONENTS absent"
for version in 0.9 1.99 2 "0.1...<1"; do
    refuses "$version" "compatible with requested version"
done
refuses "COMPONENTS absent" "'absent' does not exist"
refuses "COMPONENTS fortran" "needs Fortran among"
