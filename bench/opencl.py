"""The OpenCL peers: installing them, and giving them the same kernel text that Heddle gets."""

import re
import sys
from pathlib import Path

from harness import CACHE, HERE, BenchError, Program, Result, build_for_host, execute

PACKAGES = {"pocl": "pocl-cpu=7.1", "intel": "intel-opencl-rt=2026.2.0"}
# Each peer's install and settings. Intel's runtime is often faster when told to use 16 lanes.
PEERS: dict[str, tuple[str, dict[str, str]]] = {
    "pocl": ("pocl", {}),
    "intel": ("intel", {}),
    "intel16": ("intel", {"CL_CONFIG_CPU_VECTORIZER_MODE": "16"}),
}

# Index expressions stay as written: folding them into (int)get_global_id makes Intel's runtime
# up to six times slower on kernels that start with a bounds check.
INDICES = {
    "threadIdx": "get_local_id",
    "blockIdx": "get_group_id",
    "blockDim": "get_local_size",
    "gridDim": "get_num_groups",
}
CONSTANT_ARRAY = re.compile(r"__constant__ (\w+) (\w+)\[.*\];")
POINTER_TYPE = re.compile(r"\b(?:const )?(?:unsigned )?\w+\*(?=[ )])")
WARP_OPERATION = re.compile(r"\b__(shfl|ballot)\w*_sync\b")


def translate(source: Path) -> str:
    """Translate a workload's text from its #include to its first #endif into OpenCL C.

    Besides prelude.cl's renaming, built-in indices become work-item calls, pointers become
    __global, and each __constant__ array becomes a trailing argument of every kernel. If there are
    warp operations, a warp becomes a sub-group of 32.
    """
    section = re.search(r'#include "bench.h"\n(.*?\n#endif)', source.read_text(), re.DOTALL)
    if section is None:
        raise BenchError(f"{source} has no kernel section")
    text = section[1]
    for cuda, opencl in INDICES.items():
        for dimension, axis in enumerate("xyz"):
            text = text.replace(f"{cuda}.{axis}", f"(int){opencl}({dimension})")
    constants = "".join(f", __constant {t}* {name}" for t, name in CONSTANT_ARRAY.findall(text))
    text = POINTER_TYPE.sub(r"__global \g<0>", CONSTANT_ARRAY.sub("", text))
    warps = "__attribute__((intel_reqd_sub_group_size(32))) " if WARP_OPERATION.search(text) else ""
    return re.sub(r"__global__ (void \w+\([^)]*)", rf"{warps}__kernel \1{constants}", text)


def vendors_folder(root: Path) -> Path:
    return root / "etc" / "OpenCL" / "vendors"


def install_peers(peers: Path) -> None:
    """Create one environment per missing peer, each with the headers and a loader."""
    for name, package in PACKAGES.items():
        if not any(vendors_folder(peers / name).glob("*.icd")):
            print(f"installing {package}", file=sys.stderr)
            create = ["micromamba", "create", "-y", "-c", "conda-forge"]
            execute(*create, "-p", peers / name, package, "ocl-icd", "opencl-headers")


def build(source: Path, peer: str, peers: Path) -> Program:
    install, settings = PEERS[peer]
    root = peers / install
    if not vendors_folder(root).is_dir():
        raise BenchError(f"{peer} is not in {peers}; run with --install-peers")
    kernels = translate(source)
    text = (HERE / "prelude.cl").read_text() + kernels
    header = f'static const char BENCH_OPENCL_SOURCE[] = R"cl({text})cl";\n'
    standard = "CL1.2"
    if WARP_OPERATION.search(kernels):
        # Sub-groups need a later language, and their size leaves no choice of vector width.
        standard, settings = "CL3.0", {}
    flags = ["-DBENCH_OPENCL", f'-DBENCH_OPENCL_STANDARD="-cl-std={standard}"']
    flags += [f"-idirafter{root}/include", f"-Wl,-rpath,{root}/lib", f"-Wl,{root}/lib/libOpenCL.so"]
    environment = {
        "OCL_ICD_VENDORS": str(vendors_folder(root)),
        "POCL_CACHE_DIR": str(CACHE / "pocl"),
    }
    return Program(source.stem, peer, build_for_host(source, flags, header), environment | settings)


def fastest(result: Result) -> float:
    """The best time of any peer."""
    return min(result.best(peer) for peer in PEERS)
