#!/bin/sh
# Records the .expected files of this folder and of ../../nvrtc. It needs an H100 and NVIDIA's nvcc.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for source in *.cu ../../nvrtc/programs.cu; do
  nvcc -std=c++17 -arch=sm_75 -w "$source" -o "$work/program" -lcuda -lnvrtc
  "$work/program" >"${source%.cu}.expected"
done
