# `heddle devices`, and the variables that choose and size the device.
. "$(dirname "$0")/../commands.sh"

HEDDLE_THREADS=3 heddle devices >list
has '^cpu: .*in use, as device 0' list
has 'compute capability +9\.0$' list
has 'threads per block +1024$' list
has 'largest grid +2147483647 x 65535 x 65535$' list

HEDDLE_DEVICE=tpu refuses 'HEDDLE_DEVICE.*tpu' heddle devices
says '^heddle [0-9]' heddle --version
