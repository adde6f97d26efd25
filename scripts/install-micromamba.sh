#!/usr/bin/env bash
# Puts micromamba in .toolchain/micromamba/bin, unless it is there or on PATH already.
#
# Few systems package it, so it is fetched from conda-forge by Rattler, the conda project's
# installer library, which pip can install.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$PWD/.toolchain/micromamba
! PATH=$PATH:$prefix/bin command -v micromamba >/dev/null || exit 0

python3 -m pip --version &>/dev/null || {
  cat >&2 <<END
error: installing from conda-forge needs micromamba, or Python 3 with pip, and neither is on PATH.
  help: micromamba is one file and needs no root. Follow
        https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
        and run this command again.
END
  exit 1
}

echo "Installing micromamba into $prefix."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PIP_ROOT_USER_ACTION=ignore \
  python3 -m pip install --quiet --disable-pip-version-check --target "$scratch" py-rattler==0.28.0
PYTHONPATH=$scratch python3 - "$prefix" "$scratch/cache" <<'END'
import asyncio, sys, rattler

async def install(prefix, cache):
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=machine)
    await rattler.install(records, prefix, cache_dir=cache, show_progress=False)

asyncio.run(install(*sys.argv[1:]))
END
