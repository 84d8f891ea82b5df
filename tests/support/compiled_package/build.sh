#!/usr/bin/env bash
# Compiles the two .wasm files, which are committed so that the tests need no compiler.
# With Emscripten 4.0.9 from conda-forge, the output is the same byte for byte:
#   micromamba create -y -p /tmp/emscripten -c conda-forge emscripten=4.0.9
#   micromamba run -p /tmp/emscripten tests/support/compiled_package/build.sh
set -euo pipefail
cd "$(dirname "$0")"
emcc -O1 -nostdlib -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_triple triple.c -o libtriple.so
emcc -O1 -nostdlib -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_PyInit__native native.c libtriple.so -o native.wasm
mv libtriple.so triple.wasm
chmod -x ./*.wasm
