#!/bin/bash
# What make chooses on machines unlike this one, whose nvcc, GPUs and apt are played by scripts.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

fake=$(realpath "$(mktemp -d)")
trap 'rm -rf "$fake"' EXIT
unset MAKEFLAGS MAKELEVEL CUDA NVCC GPUS WERROR
PATH=$fake:$PATH

play() {
    printf '#!/bin/sh\n%s\n' "$2" >"$fake/$1"
    chmod +x "$fake/$1"
}

# Takes a release and its targets. As in conda's layout, there is no lib64.
play_toolkit() {
    mkdir -p "$fake/targets/lib/stubs"
    play nvcc "case \$1 in
        --version) echo 'Cuda compilation tools, release $1, V$1.76' ;;
        --list-gpu-code) printf 'sm_%s\n' $2 ;;
        --dryrun) echo '#\$ LIBRARIES=  \"-L$fake/targets/lib/stubs\" \"-L$fake/targets/lib\"' >&2 ;;
        esac"
}

play_gpus() { play nvidia-smi "printf '%s\n' $*"; }

# Prints make's notes, then a variable.
show() { make -s BUILD="$fake/build" MPI=0 --eval "show: ; @echo '\$(strip \$($1))'" show "${@:2}"; }

expect() {
    # shellcheck disable=SC2053 # a pattern
    [[ $1 == $2 ]] || { echo "Expected '$2', but got '$1'" && false; }
}

play_toolkit 12.0 '50 60 70 75 80 86 89 90'
play_gpus 8.6 9.0 8.6
expect "$(show CUDA_TARGETS)" '86 90'
expect "$(show CUDA_LIBRARY_FLAGS)" "-L$fake/targets/lib"
expect "$(show CUDA_TARGETS GPUS='10.0 common')" '75 80 86 90 100'
play_gpus 12.0
expect "$(show CUDA_ARCH)" '*code=sm_90 *code=compute_90'
play nvidia-smi 'echo No devices were found; exit 6'
expect "$(show CUDA_ARCH)" '-DTT_PTX_ONLY=1 -gencode=arch=compute_75,code=compute_75'
expect "$(show CUDA_ARCH GPUS=75)" '-gencode=arch=compute_75,code=sm_75 *code=compute_75'

play_toolkit 13.0 '75 80 86 90 100 120'
play_gpus 7.0 10.0
expect "$(show CUDA_TARGETS)" $'*sm_70*too old*\n100'
play_gpus 7.0
expect "$(show CUDA_TARGETS)" $'*sm_70*too old*\n75'

play_toolkit 11.5 '70 75 80 86'
expect "$(show CUDA)" $'*need CUDA 12.0 *is 11.5*\n0'

play_toolkit 12.0 90
play_gpus 9.0
expect "$(show TT_CFLAGS)$(show TT_NVCCFLAGS)" '!(*-Werror*)'
expect "$(show TT_CFLAGS WERROR=-Werror)" '*-Werror*'
expect "$(show TT_NVCCFLAGS WERROR=-Werror)" '*-Werror all-warnings*'

# A release that lacks a package, as Ubuntu 22.04 lacks libclang-rt-dev, still gets the others.
play id 'echo 0'
play dpkg-query 'exit 1'
play apt-get 'echo "apt-get $*"'
# shellcheck disable=SC2016 # the script's own argument
play apt-cache '[ "$2" != lacking ] && echo "Package: $2"'
expect "$(make/install-packages needed lacking:- offered:- here:sh)" \
    '*install -y --no-install-recommends needed offered'
