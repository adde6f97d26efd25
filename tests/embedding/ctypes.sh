# Python calls a shared library's kernel, from several threads.
source=$(realpath "$(dirname "$0")/squares.cu")
source "$(dirname "$0")/../commands.sh"
needs python3

heddle-nvcc -shared -Xcompiler -fPIC "$source" -o libsquares.so -lcublas
cat >call.py <<'END'
import ctypes
from concurrent.futures import ThreadPoolExecutor

library = ctypes.CDLL("./libsquares.so")
library.squareAndSum.restype = ctypes.c_double

def call(count):
    values = (ctypes.c_double * count)(*range(1, count + 1))
    return library.squareAndSum(values, count), values[-1]

print(*ThreadPoolExecutor(3).map(call, [3, 10, 1000]))
END
prints '(14.0, 9.0) (385.0, 100.0) (333833500.0, 1000000.0)' python3 call.py
