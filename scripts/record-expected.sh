#!/usr/bin/env bash
# Records what CUDA programs print on a real GPU, built by NVIDIA's nvcc, as NAME.expected.
#
# Usage: record-expected.sh NAME.cu...
# A first line "// nvcc: FLAGS" adds to the flags. The file is written only if three runs of an
# optimised build and one of a -G build all exit with 0 and agree. A program whose opening lines say
# "may differ under -G" is excused the last.
set -euo pipefail
[ $# -gt 0 ] || {
  echo "usage: $0 NAME.cu..." >&2
  exit 2
}
nvcc=${NVCC:-nvcc}
version=$("$nvcc" --version)
if grep -qi heddle <<<"$version"; then
  echo "error: $nvcc is Heddle, which can't be its own reference. Set NVCC to NVIDIA's." >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

record() {
  local source=$1 flags runs=(optimised optimised)
  read -ra flags <<<"-std=c++17 -O2 -arch=sm_90 $(sed -n '1s|^// nvcc:||p' "$source")"
  "$nvcc" "$source" -o "$scratch/optimised" "${flags[@]}" || return
  if ! head -4 "$source" | grep -q 'may differ under -G'; then
    "$nvcc" -G "$source" -o "$scratch/debug" "${flags[@]}" || return
    runs+=(debug)
  fi
  timeout 60 "$scratch/optimised" >"$scratch/first" || return
  for build in "${runs[@]}"; do
    timeout 60 "$scratch/$build" | diff "$scratch/first" - || return
  done
  cp "$scratch/first" "${source%.cu}.expected"
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
grep release <<<"$version"
status=0
for source in "$@"; do
  if record "$source"; then
    echo "recorded $source"
  else
    echo "FAILED $source"
    status=1
  fi
done
exit $status
