# docs/compatibility.md says what the tables and the libraries hold.
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/tests/commands.sh"

"$root/scripts/compatibility.py" "$HEDDLE_BUILD" >generated.md
has '`cudaMalloc`' generated.md
diff "$root/docs/compatibility.md" generated.md ||
  fail 'run: scripts/compatibility.py build > docs/compatibility.md'
