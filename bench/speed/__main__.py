"""Prints our speed beside each peer's: `python -m bench.speed [TOPIC ...]`."""

import argparse
import importlib
import pkgutil

from threadpoolctl import threadpool_info

from affectcore import _core
from affectcore._runtime.resources import thread_count
from bench import speed


def main() -> None:
    known = [m.name for m in pkgutil.iter_modules(speed.__path__) if not m.name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(known)}; default: all")
    print(f"affectcore: {_core.instruction_set()}, {thread_count()} threads")
    for topic in parser.parse_args().topics or known:
        print(f"\n{topic}")
        for result in importlib.import_module(f"bench.speed.{topic}").compare():
            print(f"  {result}", flush=True)
    print("\nBLAS kernels that the peers ran:")
    for library in threadpool_info():
        if library["user_api"] == "blas":
            print(f"  {library['prefix']} {library['version']}: {library.get('architecture')}")


main()
