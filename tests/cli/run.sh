# `heddle run` stands aside: the program gets its arguments, input, output and status.
. "$(dirname "$0")/../commands.sh"

cat >"echo all.cu" <<'END'
#include <signal.h>
int main(int argc, char** argv) {
  for (int i = 0; i < argc; ++i) printf("[%s]", argv[i]);
  for (int c; (c = getchar()) != EOF;) putchar(c);
  fputs("to stderr", stderr);
  if (getenv("KILL")) raise(SIGTERM);
  return argc - 1;
}
END

status=0
printf input | heddle run "echo all.cu" -- -h '' 'a b' -- >out 2>err || status=$?
[ $status = 4 ]
prints '[echo all][-h][][a b][--]input' cat out
prints 'to stderr' cat err

KILL=1 heddle run "echo all.cu" </dev/null &>/dev/null || status=$?
[ $status = 143 ]
prints $'echo all.cu\nerr\nout' ls

echo 'int main() { return missing; }' >bad.cu
refuses 'bad\.cu:1:21: error' heddle run bad.cu
refuses "cannot read 'absent\.cu'" heddle run absent.cu
refuses "'picture\.png'.*after --" heddle run bad.cu picture.png
refuses 'make no program' heddle run -c "echo all.cu"
refuses 'heddle run' heddle run
says 'run .*devices ' heddle --help
