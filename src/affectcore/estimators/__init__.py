"""Arrays in, arrays out, in scikit-learn's conventions. One file per method."""
