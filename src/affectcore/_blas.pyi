from affectcore._runtime.arrays import Float32s

routines: object

def invert_definite(matrix: Float32s) -> Float32s: ...
def eigenpairs(matrix: Float32s) -> tuple[Float32s, Float32s]:
    """Rising eigenvalues, and their vectors as columns."""
