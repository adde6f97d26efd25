# CUDA with Open MPI, built in both usual ways and run on this machine.
example=$(realpath "$(dirname "$0")/../../examples/textbook/halo_exchange.cu")
source "$(dirname "$0")/../commands.sh"

refuses "cannot find './mpicxx'" heddle-nvcc -ccbin ./mpicxx "$example"
needs mpicxx mpirun ompi_info
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
launch() { mpirun -n 2 --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "$@"; }

heddle-nvcc -ccbin mpicxx -c "$example"
heddle-nvcc -ccbin mpicxx halo_exchange.o -o by_nvcc
mpicxx halo_exchange.o -o by_mpicxx -L"$HEDDLE_BUILD/cuda/lib64" -lcudart
prints 'step: all 16384 values are right' launch ./by_nvcc
HEDDLE_DEVICE_COUNT=2 prints 'step: all 16384 values are right' launch ./by_mpicxx

# Together the ranks have no more workers than one process alone, and at least one each.
unset HEDDLE_THREADS
workers() { "$@" | sed -n 's/.*CPU (\([0-9]*\) worker.*/\1/p' | head -1; }
alone=$(workers heddle devices)
prints $((alone > 1 ? alone / 2 : 1)) workers launch heddle devices
