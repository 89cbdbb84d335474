"""The operators and methods of matrices and vectors, which take SciPy's meaning: a gap is a zero.

Each is a few of the library's calls. Where SciPy would give a NumPy array, the result is marked as
dense, and goes on by NumPy's rules. `_arrays.Stored` puts the classes here together.
"""
