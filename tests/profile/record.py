#!/usr/bin/env python3
"""Prints the counters that Nsight Compute takes from a program's kernels, as in patterns.tsv.

Usage, on a machine with a GPU: nvcc -O3 -arch=sm_90 patterns.cu && ./record.py ./a.out
"""

import csv
import subprocess
import sys

DIRECTIONS = {"load": "ld", "store": "st"}

# Each of a report's counts is the sum of these metrics.
METRICS = {
    **{
        f"{space}_{name}_{unit}": [f"l1tex__t_{unit}_pipe_lsu_mem_{space}_op_{op}.sum"]
        for space in ("global", "local")
        for name, op in DIRECTIONS.items()
        for unit in ("requests", "sectors")
    },
    **{
        f"shared_{name}_{unit}": [f"smsp__sass_{metric}_{op}.sum"]
        for name, op in DIRECTIONS.items()
        for unit, metric in (
            ("requests", "inst_executed_op_shared"),
            ("wavefronts", "l1tex_data_pipe_lsu_wavefronts_mem_shared_op"),
        )
    },
    **{
        f"global_atomic_{unit}": [
            f"l1tex__t_{unit}_pipe_lsu_mem_global_op_{op}.sum" for op in ("atom", "red")
        ]
        for unit in ("requests", "sectors")
    },
    "shared_atomic_requests": ["smsp__sass_inst_executed_op_shared_atom.sum"],
    "shared_atomic_wavefronts": ["l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum"],
    "occupancy_percent": ["sm__maximum_warps_per_active_cycle_pct"],
}


def print_table(output: str) -> None:
    _units, *kernels = csv.DictReader(line for line in output.splitlines() if line.startswith('"'))
    print("name", *METRICS, sep="\t")
    for kernel in kernels:
        sums = (
            sum(float(kernel[metric].replace(",", "")) for metric in metrics)
            for metrics in METRICS.values()
        )
        print(kernel["Kernel Name"], *(f"{value:.12g}" for value in sums), sep="\t")


if __name__ == "__main__":
    wanted = ",".join(metric for metrics in METRICS.values() for metric in metrics)
    command = ["ncu", "--csv", "--print-units", "base", "--page", "raw", "--metrics", wanted]
    print_table(subprocess.check_output([*command, *sys.argv[1:]], text=True))
