"""The numbers of the problems on ridge regression."""

from types import SimpleNamespace as Numbers

import numpy as np
import pandas as pd
from numpy.linalg import norm
from numpy.random import Generator

import hatmatrix as hm
from hatmatrix.core.types import Matrix


def _standardised(X: Matrix) -> Matrix:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def two_columns(rng: Generator) -> Numbers:
    """Work back from whole slopes and simple shrinkage factors."""
    lam = rng.choice([4, 8, 12])
    wide, narrow = rng.choice([2, 3, 4]) * lam, lam // rng.choice([1, 2])
    squares = rng.permutation([wide, narrow])
    own, shared = squares.sum() // 2, (squares[0] - squares[1]) // 2
    gram = np.array([[own, shared], [shared, own]])
    lifted = gram + lam * np.eye(2)
    beta = rng.choice([-2, -1, 1, 2, 3], 2, replace=False)
    x_bar, y_bar = rng.integers(2, 9, 2), rng.integers(20, 60)
    return Numbers(
        lam=lam, gram=gram, lifted=lifted, z=lifted @ beta, beta=beta,
        x_bar=x_bar, y_bar=y_bar, intercept=y_bar - x_bar @ beta,
        squares=squares, f=squares / (squares + lam),
    )  # fmt: skip


def five_penalties(rng: Generator) -> Numbers:
    """Print a ridge path on which one slope grows, and GCV has a clear best."""
    grid, names = np.array([0, 1, 3, 10, 30]), ["sun", "warmth", "water"]
    while True:
        X = _standardised(rng.normal(rng.normal(size=(20, 1)), 0.5, (20, 3)))
        y = rng.normal(40 + X @ rng.uniform(0, 3, 3), 4)
        path = hm.ridge(X, y, grid)
        slopes, sums = path.coefs.round(2), path.rss.round(2)
        scores = hm.ridge_scores(X, y, grid)["gcv"].to_numpy()
        growth = abs(slopes[2]) - abs(slopes[0])
        if growth.max() > 0.2 and np.diff(np.sort(scores))[0] > 0.15:
            break
    squares = (np.linalg.svd(X, compute_uv=False) ** 2).round(2)
    row = rng.integers(2, 5)
    f = squares / (squares + grid[row])
    leverage, is_hidden = (1 + f.sum()) / 20, grid == grid[row]
    shown = pd.DataFrame(slopes, [f"λ = {lam}" for lam in grid], names)
    shown["df"], shown["RSS"] = np.where(is_hidden, np.nan, path.df), sums
    shown["GCV"] = np.where(is_hidden, np.nan, scores)
    return Numbers(
        X=X, y=y, grid=grid, shown=shown, squares=squares, lam=grid[row], f=f,
        df=f.sum(), leverage=leverage, rss=sums[row],
        gcv=sums[row] / 20 / (1 - leverage) ** 2, best=grid[scores.argmin()],
        grown=names[growth.argmax()], lengths=norm(slopes[[0, 2]], axis=1),
    )  # fmt: skip


def second_helping(rng: Generator) -> Numbers:
    """Choose how many times the residuals are fitted."""
    return Numbers(m=rng.integers(2, 7))


def greyhounds(rng: Generator) -> Numbers:
    """Draw one response that follows size, and one that follows shape."""
    grid = np.array([0.01, 0.1, 1, 10, 100])
    while True:
        size, usual = rng.normal(size=230), rng.integers(25, 75, 10)
        X = rng.normal(usual + 3 * size[:, None], 1).round(1)
        shape = (X - usual) @ rng.permutation([1, 1, -1, -1, 0, 0, 0, 0, 0, 0])
        Y = rng.normal([30 + 3 * size, 60 + shape], [[1.5], [0.6]]).round(1)
        loo = [hm.ridge_scores(X[:30], y[:30], grid)["loo"] for y in Y]
        chosen = [scores.idxmin() for scores in loo]
        paths = [hm.ridge(X[:30], y[:30], [0, *chosen]) for y in Y]
        guesses = np.array([path.predict(X[30:]) for path in paths])
        test = np.mean((Y[:, 30:, None] - guesses) ** 2, axis=1)
        U, d, _ = np.linalg.svd(_standardised(X[:30]), full_matrices=False)
        shares = (U[:, 0] @ _standardised(Y[:, :30].T)) ** 2 / 30
        helps, harms = test[:, 1] / test[:, 0]
        if helps < 0.9 and harms > 2 and shares[0] > 0.6 > 4 * shares[1]:
            break
    table = pd.DataFrame(X, columns=[f"m{j}" for j in range(1, 11)])
    table = table.assign(weight=Y[0], speed=Y[1], train=[1] * 30 + [0] * 200)
    return Numbers(
        table=table, grid=grid, chosen=chosen, df=paths[0].df[1:], test=test,
        squares=d[:2] ** 2, f=d[:2] ** 2 / (d[:2] ** 2 + chosen[0]),
        shares=shares,
    )  # fmt: skip
