"""Turns this interpreter into ksweep's worker; see <ksweep/interpreter.h>.

Usage: python _worker.py MODULE C++LIBRARY WORKER ENTRY
"""
import sys

if sys.implementation.name != "cpython" or sys.hexversion < 0x030A0000:
    sys.exit("ksweep needs CPython 3.10 or later, and this is %s %d.%d"
             % (sys.implementation.name, sys.version_info[0], sys.version_info[1]))


def load_newest_cxx_library(hosts: str) -> None:
    """A process has only one, and a conda environment's may be older or newer than the one that ksweep needs."""
    import ctypes
    import os
    import re
    own = os.path.join(sys.base_prefix, "lib", "libstdc++.so.6")
    if os.path.exists(own) and "libstdc++" in hosts:
        files = [os.path.realpath(own), hosts]
        ctypes.CDLL(max(files, key=lambda file: [int(part) for part in re.findall(r"\d+", os.path.basename(file))]))


def main() -> None:
    import ctypes
    import os
    from pathlib import Path
    module, cxx_library, worker, entry = sys.argv[1:]
    sys.argv = [module]
    package = os.path.dirname(__file__)
    sys.path[:] = [os.path.dirname(package)] + [path for path in sys.path if path != os.path.realpath(package)]
    from ksweep import _modules, _preloading, _runtime  # noqa: F401 (the plugin calls the last)
    _modules.is_in_worker = True
    load_newest_cxx_library(cxx_library)
    _preloading.preload(Path(module))
    getattr(ctypes.CDLL(worker), entry)(ctypes.CFUNCTYPE(ctypes.c_int)(os.fork))


if __name__ == "__main__":
    main()
