#!/bin/sh
# Runs a CUDA program with one stage dumped, and matches the dump against FileCheck's directives.
#
# Usage: check_dump.sh FILECHECK DIRECTIVES STAGE NVCC ARGUMENT...
set -eu
filecheck=$1 directives=$2 stage=$3
shift 3
# The directives describe code for AVX2.
grep -qw avx2 /proc/cpuinfo || exit 77

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$@" -o "$scratch/program"
HEDDLE_DEVICE=cpu HEDDLE_CPU=x86-64-v3 HEDDLE_DUMP=$stage "$scratch/program" 2>"$scratch/dump"
"$filecheck" --input-file "$scratch/dump" "$directives"
