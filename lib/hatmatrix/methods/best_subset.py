"""The best subset of every size, by branch and bound.

A node of the search is a model in which some columns are fixed and the rest
are free to be dropped. Dropping never lowers RSS, so a node is abandoned once
it is no better than the record at the smallest size that it can reach.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from hatmatrix.core.design import design
from hatmatrix.core.linalg import (
    independent_columns,
    invert_triangle,
    lengths,
    r_factor,
)
from hatmatrix.core.method import solved_by
from hatmatrix.core.path import Path
from hatmatrix.core.problem import Problem
from hatmatrix.core.types import Data, Indices, Matrix, Vector
from hatmatrix.methods import greedy
from hatmatrix.methods.least_squares import least_squares

MAX_COLUMNS = 50
MAX_ROOTS = 5000
STACK = 2048  # free columns in a full stack of nodes; this bounds the memory


class Nodes(NamedTuple):
    """A stack of nodes that all have m free columns."""

    rss: Vector
    fixed: Indices  # the number of fixed columns
    model: np.ndarray  # an integer, with bit j set if column j is in the model
    free: np.ndarray  # (nodes, m): the bit of each free column
    W: np.ndarray  # (nodes, m, rows): in the parent, W @ y is their slopes
    w: np.ndarray  # (nodes, rows): the parent's row for the dropped column


class Records:
    """The best model so far that has at most k columns, for each k."""

    def __init__(self, p: int) -> None:
        self.rss = np.full(p + 1, np.inf)
        self.model = np.zeros(p + 1, dtype=np.int64)

    def offer(self, model: int, rss: float) -> None:
        """Let a model take every record that it beats."""
        beaten = rss < self.rss
        beaten[: int(model).bit_count()] = False
        self.rss[beaten], self.model[beaten] = rss, model


def best_subset_coefficients(X: Matrix, y: Vector, noise: Vector) -> Matrix:
    """Fit the k columns with the smallest RSS in row k, up to the rank."""
    p = X.shape[1]
    bits, records = 1 << np.arange(p, dtype=np.int64), Records(p)
    backward = greedy.backward_coefficients(X, y, noise)
    known = np.vstack([backward, greedy.forward_coefficients(X, y, noise, p)])
    models, e = (known != 0) @ bits, y - known @ X.T
    for model, rss in zip(models, np.vecdot(e, e), strict=True):
        records.offer(model, rss)
    roots = list(islice(_bases(X, noise, [], [*range(p)]), MAX_ROOTS))
    if len(roots) == MAX_ROOTS:
        raise ValueError(
            "X has too many redundant columns for best_subset to try every "
            "way of leaving them out. Remove those in hm.ols(X, y).aliased, "
            "or use hm.forward or hm.lasso."
        )
    search((_root(X, y, bits, *root) for root in roots), y, records)
    fits = dict(zip(models, known, strict=True))
    for model in set(records.model) - set(fits):
        fits[model], chosen = np.zeros(p), bits & model != 0
        fits[model][chosen] = least_squares(X[:, chosen], y)
    best = [fits[model] for model in records.model[: len(backward)]]
    return np.array(best) + 0  # which turns −0 into 0


def search(roots: Iterator[Nodes], y: Vector, records: Records) -> None:
    """Visit every node below the roots that might hold a record."""
    waiting: dict[int, list[Nodes]] = {}  # by the number of free columns
    load: dict[int, int] = {}

    def push(nodes: Nodes) -> None:
        if m := nodes.free.shape[1]:
            waiting.setdefault(m, []).append(nodes)
            load[m] = load.get(m, 0) + nodes.free.size

    while True:
        # Go deep when a stack is full, and otherwise let the stacks fill.
        full = [m for m in load if load[m] >= STACK]
        if not full and (root := next(roots, None)):
            records.offer(root.model[0], root.rss[0])
            push(root)
        elif load:
            del load[m := min(full, default=max(load))]
            stack = map(np.concatenate, zip(*waiting.pop(m), strict=True))
            for children in branch(Nodes(*stack), y, records):
                push(children)
        else:
            return


def branch(nodes: Nodes, y: Vector, records: Records) -> Iterator[Nodes]:
    """Make the children that the bound cannot rule out.

    Child i drops the free column that is i-th dearest to drop, and fixes the
    dearer ones. So the largest families begin with the worst fits.
    """
    count, m = nodes.free.shape
    W = _drop(nodes.W, nodes.w)
    cost = (W @ y) ** 2 / np.einsum("bij,bij->bi", W, W)
    # Entry (b, i) describes child i of node b. Positions run through the stack.
    order = (-cost).argsort() + m * np.arange(count)[:, None]
    rss, free = nodes.rss[:, None] + cost.take(order), nodes.free.take(order)
    model = nodes.model[:, None] ^ free
    fixed = nodes.fixed[:, None] + np.arange(m)
    alive = rss < records.rss[fixed]
    # The children all have one size, and the last has the smallest RSS.
    for winner in alive[:, -1].nonzero()[0]:
        records.offer(model[winner, -1], rss[winner, -1])
    for i in alive[:, :-1].any(axis=0).nonzero()[0].tolist():
        b = alive[:, i].nonzero()[0]
        rows = W.reshape(-1, len(y)).take(order[b, i:], axis=0)
        family = rss[b, i], fixed[b, i], model[b, i], free[b, i + 1 :]
        yield Nodes(*family, W=rows[:, 1:], w=rows[:, 0])


def _drop(W: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Turn each parent's W into its child's, by a step of Gram-Schmidt."""
    unit = w / np.sqrt(np.vecdot(w, w) + 1e-300)[:, None]  # a root's w is 0
    W -= np.einsum("bi,bj->bij", (W @ unit[..., None])[..., 0], unit)
    return W


def best_subset_path(problem: Problem) -> Path:
    """Solve a problem by best subset selection."""
    if (p := problem.X.shape[1]) > MAX_COLUMNS:
        raise ValueError(
            f"best_subset can search at most {MAX_COLUMNS} columns, but X has "
            f"{p}, counting dummies. Use hm.forward or hm.lasso."
        )
    greedy.require_spare_row(problem, "best_subset")
    coefs = best_subset_coefficients(problem.X, problem.y, problem.noise)
    return Path.of(problem, "best subset", "size", coefs)


@solved_by(best_subset_path)
def best_subset(X: Data, y: Data, *, intercept: bool = True) -> Path:
    """Find the columns with the smallest RSS, exactly, for every size.

    The time depends on the data. For 40 columns it is under a second if a few
    matter most, but can be many minutes if all matter about equally, since few
    subsets can then be ruled out. Each full set of dummies multiplies it too.

    Parameters
    ----------
    X, y, intercept
        As for `ols`, but with at most 50 columns, and n > p + 1 (n > p without
        an intercept). Each dummy counts as a column.

    Returns
    -------
    Path
        Row k is least squares on k columns, from 0 up to the rank of X.

    Examples
    --------
    >>> men = hm.datasets.prostate()
    >>> path = hm.best_subset(men.loc[:, "lcavol":"pgg45"], men["lpsa"])
    >>> [name for name, b in zip(path.names, path[2].coef) if b]
    ['lcavol', 'lweight']
    """
    return best_subset_path(design(X, y, intercept).problem())


def _root(
    X: Matrix, y: Vector, bits: np.ndarray, fixed: list[int], free: list[int]
) -> Nodes:
    """Make a stack of one node, from independent columns."""
    Q, R = np.linalg.qr(X[:, fixed + free])
    rss = np.sum((y - Q @ (y @ Q)) ** 2)
    W = invert_triangle(R)[len(fixed) :] @ Q.T
    node = rss, len(fixed), bits[fixed + free].sum(), bits[free], W, 0 * y
    return Nodes(*(np.array([part]) for part in node))


def _bases(
    X: Matrix, noise: Vector, fixed: list[int], free: list[int]
) -> Iterator[tuple[list[int], list[int]]]:
    """Split a node into nodes whose columns are independent.

    A redundant column cannot just be deleted: of a, b and a + b, any one may
    be the best alone. But no best subset needs all three, so branch on which
    is left out.
    """
    columns = np.array(fixed + free, dtype=np.intp)
    R = r_factor(X[:, columns])
    kept = independent_columns(R, noise[columns])
    if len(kept) == len(columns):
        yield fixed, free
        return
    k = int(np.sum(kept == np.arange(len(kept))))  # the first redundant one
    c = abs(solve_triangular(R[:k, :k], R[:k, k])) if k else np.zeros(0)
    rounding = noise[columns[k]] + noise[columns[:k]] @ c
    tied = [columns[k], *columns[:k][c * lengths(R[:, :k]) > rounding]]
    options = [int(j) for j in tied if j in free]
    # Of two copies of one column, either will do.
    for i in range(len(options if len(tied) > 2 else options[:1])):
        rest = [other for other in free if other not in options[: i + 1]]
        yield from _bases(X, noise, fixed + options[:i], rest)
