"""The lasso's linear equations, kept solved as columns join and leave."""

import numpy as np
from scipy.linalg import blas, lapack, qr_delete

from hatmatrix.core.linalg import orthogonalise, thin_qr
from hatmatrix.core.types import Indices, Matrix, Vector


class ActiveSet:
    """Independent columns X_A with signs s, kept factored as X_A = QR.

    Then u = R⁻¹z, where z = Qᵀy, and v = R⁻¹w, where Rᵀw = s. A column that
    joins adds one entry to z and to w, and changes none of the others.

    Attributes
    ----------
    columns : ndarray
        A, the positions in X of the columns, in the order that they joined.
    residual, drift : ndarray
        y − X_A u and X_A v.
    """

    columns: Indices
    residual: Vector
    drift: Vector

    def __init__(self, X: Matrix, y: Vector, signs: Vector) -> None:
        A, room = signs.nonzero()[0], min(X.shape)
        self._X, self._y, self._signs = X, y, signs.copy()
        self._order = np.zeros(room, dtype=np.intp)
        self._Q = np.zeros((len(X), room), order="F")
        self._R = np.zeros((room, room), order="F")
        self._z, self._w = np.zeros(room), np.zeros(room)
        if k := len(A):
            self._order[:k] = A
            self._Q[:, :k], self._R[:k, :k] = thin_qr(X[:, A])
        self._refresh(k)

    def solve(self) -> tuple[Vector, Vector]:
        """Return u and v, where X_AᵀX_A u = X_Aᵀy and X_AᵀX_A v = s."""
        k = len(self.columns)
        R, z, w = self._R[:, :k], self._z[:k], self._w[:k]
        # LAPACK reads only the top square of R, and copies nothing.
        return (lapack.dtrtrs(R, z)[0], lapack.dtrtrs(R, w)[0]) if k else (z, w)

    def add(self, j: int, sign: float) -> bool:
        """Add column j, unless the others span it. Tell whether it joined."""
        k, n = len(self.columns), len(self._y)
        q, overlap = orthogonalise(self._X[:, j], self._Q[:, :k].T)
        length = blas.dnrm2(q)
        if k == len(self._R) or length <= 1e-12 * blas.dnrm2(self._X[:, j]):
            return False
        self._Q[:, k] = q = blas.dscal(1 / length, q)
        self._R[:k, k], self._R[k, k] = overlap, length
        self._z[k] = z = q.dot(self.residual)
        self._w[k] = w = (sign - overlap.dot(self._w[:k])) / length
        blas.daxpy(q, self.residual, n, -z)  # residual −= z·q
        blas.daxpy(q, self.drift, n, w)
        self._order[k], self._signs[j] = j, sign
        self.columns = self._order[: k + 1]
        return True

    def remove(self, j: int) -> None:
        """Remove column j, and make R triangular again by rotations."""
        k, i = len(self.columns) - 1, self.columns.tolist().index(j)
        Q, R = self._Q[:, : k + 1], self._R[: k + 1, : k + 1]
        Q, R = qr_delete(Q, R, i, 1, "col", True, check_finite=False)
        self._Q[:, :k], self._R[:k, :k] = Q[:, :k], R[:k]
        self._order[i:k] = self._order[i + 1 : k + 1]
        self._refresh(k)

    def _refresh(self, k: int) -> None:
        self.columns, Q = self._order[:k], self._Q[:, :k]
        if k:
            s = self._signs[self.columns]
            self._z[:k] = self._y.dot(Q)
            self._w[:k] = lapack.dtrtrs(self._R[:, :k], s, trans=1)[0]
        self.residual = self._y - Q.dot(self._z[:k])
        self.drift = Q.dot(self._w[:k])
