"""Benchmarks. Run them from the project's root, as `python -m bench.speed`."""
