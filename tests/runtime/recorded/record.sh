#!/bin/sh
# Records the .expected files of this folder. It needs an H100 and NVIDIA's nvcc.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for source in *.cu; do
  name=${source%.cu}
  stream=legacy
  [ "$name" != per_thread_stream ] || stream=per-thread
  nvcc -std=c++17 -arch=sm_75 -w --default-stream $stream "$source" -o "$work/$name"
  "$work/$name" >"$name.expected"
done
