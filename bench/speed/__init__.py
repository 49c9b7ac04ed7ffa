"""Speed against peers. Each module's `compare()` yields `Ratio` and `Budget` results."""
