"""The lasso's linear equations, kept solved as columns join and leave."""

import numpy as np
from scipy.linalg import blas, lapack, qr_delete

from hatmatrix.core.linalg import orthogonalise, thin_qr
from hatmatrix.core.types import Indices, Knot, Matrix, Vector


class ActiveSet:
    """Independent columns X_A with signs s, kept factored as X_A = QR.

    Then u = R⁻¹z, where z = Qᵀy, and v = R⁻¹w, where Rᵀw = s. A column that
    joins adds one entry to z and to w, and changes none of the others.

    Attributes
    ----------
    columns : ndarray
        A, the positions in X of the columns, in the order that they joined.
    signs : ndarray
        The sign of every column of X, which is 0 outside A.
    residual, drift : ndarray
        y − X_A u and X_A v.
    novelty : float
        The share of its length that the newest column adds to the others.
    """

    columns: Indices
    residual: Vector
    drift: Vector

    def __init__(self, X: Matrix, y: Vector, start: Knot | None) -> None:
        self.signs = np.sign(start[1]) if start else np.zeros(X.shape[1])
        A, room = self.signs.nonzero()[0], min(X.shape)
        self._X, self._y, self.novelty = X, y, 1.0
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

    def spans(self, j: int) -> bool:
        """Tell whether column j is a combination of the active ones.

        If not, its Gram-Schmidt step is left ready for `add`.
        """
        k, x = len(self.columns), self._X[:, j]
        if k == len(self._R):
            return True
        q, self._R[:k, k] = orthogonalise(x, self._Q[:, :k].T)
        length, size = blas.dnrm2(q), blas.dnrm2(x)
        if length <= 1e-12 * size:
            return True
        self._Q[:, k], self._R[k, k] = blas.dscal(1 / length, q), length
        self.novelty = length / size
        return False

    def add(self, j: int, sign: float) -> None:
        """Add column j, which `spans` has just found to be independent."""
        k, n = len(self.columns), len(self._y)
        q, r = self._Q[:, k], self._R[:, k]
        self._z[k] = z = q.dot(self.residual)
        self._w[k] = w = (sign - r[:k].dot(self._w[:k])) / r[k]
        blas.daxpy(q, self.residual, n, -z)  # in place, residual −= z·q
        blas.daxpy(q, self.drift, n, w)  # and drift += w·q
        self._order[k], self.signs[j] = j, sign
        self.columns = self._order[: k + 1]

    def trade(self) -> tuple[Vector, float]:
        """Move the newest coefficient by its sign, and the others to offset it.

        Return that change in β_A, and the length of the change in the fit.
        """
        k = len(self.columns)
        step = np.zeros(k)
        step[-1] = self._R[k - 1, k - 1] * self.signs[self.columns[-1]]
        return lapack.dtrtrs(self._R[:, :k], step)[0], abs(step[-1])

    def remove(self, j: int) -> None:
        """Remove column j, and make R triangular again by rotations."""
        k, i = len(self.columns) - 1, self.columns.tolist().index(j)
        Q, R = self._Q[:, : k + 1], self._R[: k + 1, : k + 1]
        Q, R = qr_delete(
            Q, R, i, which="col", overwrite_qr=True, check_finite=False
        )
        self._Q[:, :k], self._R[:k, :k] = Q[:, :k], R[:k]
        self._order[i:k], self.signs[j] = self._order[i + 1 : k + 1], 0
        self._refresh(k)

    def _refresh(self, k: int) -> None:
        self.columns, Q = self._order[:k], self._Q[:, :k]
        if k:
            s = self.signs[self.columns]
            self._z[:k] = self._y.dot(Q)
            self._w[:k] = lapack.dtrtrs(self._R[:, :k], s, trans=1)[0]
        self.residual = self._y - Q.dot(self._z[:k])
        self.drift = Q.dot(self._w[:k])
