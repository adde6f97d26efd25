# Sourced by the tests that use Heddle's commands from a shell. The test continues in an empty
# folder, with the commands on PATH, and stops at the first line that fails.
#
# To run one by hand: HEDDLE_BUILD=$PWD/build bash tests/compiler/flags.sh
set -Eeuo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PATH=$HEDDLE_BUILD/bin:$PATH XDG_CACHE_HOME=$HEDDLE_BUILD/tests/cache HEDDLE_DEVICE=cpu
unset NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS

fail() {
  printf '%s\n' "$0:${BASH_LINENO[-2]}: $1" "${@:2}" >&2
  exit 1
}

# Usage: needs PROGRAM...    Skips the rest of the test unless all are installed.
needs() { hash "$@" || exit 77; }

# Usage: prints TEXT COMMAND...    The command succeeds, and its output is exactly the text.
prints() {
  local output
  output=$("${@:2}") || fail "status $?: ${*:2}"
  [ "$output" = "$1" ] || fail "expected '$1' from: ${*:2}" "$output"
}

# Usage: says PATTERN COMMAND...    The command succeeds, and its output or errors match.
says() {
  local output
  output=$("${@:2}" 2>&1) || fail "status $?: ${*:2}" "$output"
  [[ $output =~ $1 ]] || fail "expected '$1' from: ${*:2}" "$output"
}

# Usage: refuses PATTERN COMMAND...    The command exits with 1, and its errors match.
refuses() {
  local output status=0
  output=$("${@:2}" 2>&1 >/dev/null) || status=$?
  [[ $status = 1 && $output =~ $1 ]] || fail "expected '$1', not status $status: ${*:2}" "$output"
}

# Usage: has PATTERN FILE, lacks PATTERN FILE
has() { grep -qE -- "$1" "$2" || fail "$2 lacks '$1'" "$(head -c 4000 "$2")"; }
lacks() { [ -f "$2" ] && ! grep -E -- "$1" "$2" || fail "$2 is missing, or has '$1'"; }

# Writes a program that prints what its kernel computes: the macro ANSWER, or else 42.
write_program() {
  cat >"$1" <<'END'
#ifndef ANSWER
#define ANSWER 42
#endif
__global__ void answer(int* out) { *out = ANSWER; }
int main() {
  int *device, host = 0;
  cudaMalloc(&device, sizeof host);
  answer<<<1, 1>>>(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host);
}
END
}
