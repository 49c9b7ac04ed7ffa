#!/usr/bin/env bash
# Fuzzes src/cpp/PART through tests/fuzz/PART.cpp, with libFuzzer under ASan and UBSan.
#   tests/fuzz/run.sh PART [SECONDS] [LIBFUZZER OPTIONS...]
# Seeds are tests/fuzz/seeds/PART and tests/PART/cases. The corpus and any input that fails are kept
# in build/fuzz/PART. AFFECTCORE_SIMD=baseline fuzzes the kernels that other processors run.
set -euo pipefail
cd "$(dirname "$0")/../.."
part=${1:?Name a part, such as vectors}
seconds=${2:-600}
out=build/fuzz/$part
mkdir -p "$out/corpus"

compile() {
  "${CLANG:-clang++}" -std=c++17 -g -O1 -pthread -Isrc/cpp -D_GLIBCXX_ASSERTIONS \
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all "$@"
}

builds=(baseline)
if [[ $(uname -m) == x86_64 ]]; then
  builds+=("avx2 -march=x86-64-v3" "avx512 -march=x86-64-v4 -mavx512vnni")
fi
inputs=("tests/fuzz/$part.cpp" src/cpp/simd/dispatch.cpp)
for source in "src/cpp/$part"/*.cpp; do
  if [[ $source != *.simd.cpp ]]; then
    inputs+=("$source")
    continue
  fi
  for build in "${builds[@]}"; do
    read -ra flags <<<"-DAFFECTCORE_ISA=$build"
    object=$out/$(basename "$source" .cpp).${build%% *}.o
    compile "${flags[@]}" -c "$source" -o "$object"
    inputs+=("$object")
  done
done
compile "${inputs[@]}" -o "$out/fuzzer"

corpora=("$out/corpus")
for seeds in "tests/fuzz/seeds/$part" "tests/$part/cases"; do
  if [[ -d $seeds ]]; then corpora+=("$seeds"); fi
done
exec "$out/fuzzer" -max_total_time="$seconds" -timeout=10 -artifact_prefix="$out/" "${@:3}" \
  "${corpora[@]}"
