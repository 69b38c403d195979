"""Calls whose counts and shapes the tests know. It prints every bit of the results."""
import numpy as np
from scipy import linalg

random = np.random.default_rng(1)
a, b, square = random.random((60, 50)), random.random((50, 40)), random.random((70, 70))
results = [linalg.blas.dgemm(1, a, b) for _ in range(4)]
results += [np.array(linalg.blas.zdotc(a[0] * 1j, a[1] + 1j)), *linalg.lu_factor(square)]
results += [linalg.cholesky(square + 70 * np.eye(70)), *linalg.eigh(square)]
results += linalg.svd(a, full_matrices=False)
# Timed by name. zhegvx has the longest list of arguments.
hermitian = square + square.T + 1j * (square - square.T)
results += linalg.eigh(hermitian, np.eye(70) + 0j, subset_by_index=(0, 3))
results += linalg.eigh_tridiagonal(a[0], a[1, 1:], select="i", select_range=(0, 3))
results += [*linalg.eig_banded(a[:3]), *linalg.qz(square, square.T)]
for result in results:
    print(result.tobytes().hex())
