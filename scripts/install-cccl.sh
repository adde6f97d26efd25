#!/usr/bin/env bash
# Puts CCCL (Thrust, CUB and libcu++) in .toolchain/cccl, unless it is there already.
#
# The release is pinned, because the wrappers in include/heddle/cccl depend on its layout. It comes
# from conda-forge on every route: Debian's is too old, and the wheel has the toolkit's licence.
set -euo pipefail
cd "$(dirname "$0")/.."
version=3.2.0
prefix=$PWD/.toolchain/cccl
! compgen -G "$prefix/conda-meta/cccl-$version-*" >/dev/null || exit 0

scripts/install-micromamba.sh
export PATH=$PATH:$PWD/.toolchain/micromamba/bin
echo "Installing CCCL $version from conda-forge into $prefix."
rm -rf "$prefix"
micromamba create --quiet --yes --override-channels --channel conda-forge --no-deps \
  --prefix "$prefix" "cccl=$version"
