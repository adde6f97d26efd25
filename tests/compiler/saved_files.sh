# Sources as editors on other systems save them.
. "$(dirname "$0")/../commands.sh"

mkdir "my projects"
printf '#define ANSWER \\\r\n  7 // gr\xf6\xdfe\r\n' >"my projects/latin 1.h"
write_program plain.cu
{
  printf '\xef\xbb\xbf#include "latin 1.h"\r\n'
  sed 's/<<</<< </; s/>>>/>> >/; s/$/\r/' plain.cu
  printf '// no line end'
} >"my projects/größe (1).cu"
prints 7 heddle-nvcc -run "my projects/größe (1).cu" -o "my projects/a program"

printf '\xef\xbb\xbf// caf\xe9\r\n\r\nint x = y;\r\n' >bad.cu
refuses '^bad\.cu:3:9: error' heddle-nvcc -c bad.cu

iconv -t UTF-16 plain.cu >wide.cu
refuses 'UTF-16.*wide\.cu' heddle-nvcc -c wide.cu
