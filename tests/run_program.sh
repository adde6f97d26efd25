#!/bin/sh
# Runs one test program for cmake/CudaTests.cmake and compares what it prints with a file.
#
# Usage: run_program.sh NEEDS SCRATCH EXPECTED PROGRAM [ARGUMENT...]
#   NEEDS     "nothing", "gpu", or a CPU feature; without it the status is 77, which means skipped
#   SCRATCH   a folder, emptied first, for the kernel cache and the program's output
#   EXPECTED  the file that standard output must equal, or "-" to accept any
set -eu
needs=$1 scratch=$2 expected=$3
shift 3

# The kernel is asked, not Heddle, so that a broken GPU device fails its tests and can't skip them.
case $needs in
  nothing) true ;;
  gpu) [ -e /dev/nvidiactl ] || [ -e /dev/dxg ] ;;
  *) grep -qw "$needs" /proc/cpuinfo ;;
esac || {
  echo "skipped: this machine has no $needs"
  exit 77
}

rm -rf "$scratch"
mkdir -p "$scratch"
export XDG_CACHE_HOME="$scratch"
[ "$expected" != - ] || exec "$@"

status=0
"$@" >"$scratch/stdout" || status=$?
diff -u "$expected" "$scratch/stdout"
exit $status
