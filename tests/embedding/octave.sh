# GNU Octave calls a MEX function's kernel, unloads it, and loads it again.
source=$(realpath "$(dirname "$0")/squares.cu")
source "$(dirname "$0")/../commands.sh"
needs octave-cli mkoctfile

read -ra includes < <(mkoctfile -p INCFLAGS)
heddle-nvcc -shared -Xcompiler -fPIC -DMATLAB_MEX_FILE "${includes[@]}" "$source" -o squares.mex -lcublas
prints '1 9 4 16 30 385 ' octave-cli --norc --no-history --quiet --eval '
  [matrix, total] = squares([1 2; 3 4]);
  clear squares;
  [~, again] = squares(1:10);
  printf("%d ", matrix, total, again)'
