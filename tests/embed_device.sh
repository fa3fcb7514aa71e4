#!/bin/sh
# examples/embed.cu checks its own answer, with the shared and the static library. So does transport.cu.
set -eu

if ! grep -q CUDA=1 "$TT_BUILD/settings" || ! nvidia-smi --list-gpus 2>/dev/null | grep -q ^GPU; then
    echo "needs a CUDA build and a GPU"
    exit 77
fi
"$TT_BUILD/examples/embed-cuda"
"$TT_BUILD/examples/embed-cuda-static"
"$TT_BUILD/examples/transport" 1e5
