"""The book's real data, and seeded imitations of other data that users have.

An imitation takes its shape, which also seeds it.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from bench.case import Array, Case
from hatmatrix import datasets


def _real(table: pd.DataFrame, response: str, formula: str = "") -> Case:
    X = table.drop(columns=response)
    numbers = X.select_dtypes("number")
    kinds = X.drop(columns=numbers.columns).astype(str).astype("category")
    return Case(numbers.join(kinds), table[response].to_numpy(float), formula)


def prostate() -> Case:
    """Give a small table of numbers."""
    return _real(datasets.prostate().drop(columns="train"), "lpsa")


def diabetes() -> Case:
    """Give a small table with correlated columns."""
    return _real(datasets.diabetes(), "progression")


def gasoline() -> Case:
    """Give real spectra, with more wavelengths than samples."""
    return _real(datasets.gasoline(), "octane")


def households() -> Case:
    """Give a table of categories alone."""
    table = datasets.households()[["age", "income", "household_size", "spend"]]
    formula = "log(y) ~ age + income + household_size"
    return _real(table.dropna(), "spend", formula)


def training() -> Case:
    """Give numbers and categories, with a response in dollars."""
    terms = "group * education + race + age + I(age**2) + earnings75"
    return _real(datasets.training(), "earnings78", f"y ~ {terms}")


def _respond(rng: Generator, X: Array, effects: int) -> Case:
    """Give some columns an effect, and add noise a third as large."""
    chosen = X[:, rng.permutation(X.shape[1])[:effects]]
    signal = chosen @ (rng.normal(size=chosen.shape[1]) / chosen.std(axis=0))
    return Case(X, signal + signal.std() / 3 * rng.normal(size=len(X)))


def factors(n: int, p: int) -> Case:
    """Draw columns that share ten latent factors, with 20 effects."""
    rng = default_rng([n, p])
    X = rng.normal(size=(n, 10)) @ rng.normal(size=(10, p))
    X += rng.normal(size=(n, p))
    return _respond(rng, X, 20)


def centred(n: int, p: int) -> Case:
    """Centre `factors`, and ask for no intercept."""
    case = factors(n, p)
    X, y = case.matrix(), case.y
    return Case(X - X.mean(axis=0), y - y.mean(), intercept=False)


def dollars(n: int, p: int) -> Case:
    """Put the response of `factors` in large units."""
    case = factors(n, p)
    return replace(case, y=2e5 + 5e4 * case.y / case.y.std())


def weighted(n: int, p: int) -> Case:
    """Put `factors` in a DataFrame, and weight its rows."""
    case = factors(n, p)
    X = pd.DataFrame(case.X).add_prefix("x")
    formula = "y ~ " + " + ".join(X.columns)
    return Case(X, case.y, formula, weights=1.0 + np.arange(n) % 7)


def dense(n: int, p: int) -> Case:
    """Draw independent columns, each with an effect."""
    rng = default_rng([n, p])
    return _respond(rng, rng.normal(size=(n, p)), p)


def equal(n: int, p: int) -> Case:
    """Let every column matter equally: the worst case for best subset."""
    rng = default_rng([n, p])
    X = rng.normal(size=(n, p))
    return Case(X, X.sum(axis=1) + rng.normal(size=n))


def spectra(n: int, p: int) -> Case:
    """Mix 30 broad peaks, and add a little instrument noise."""
    rng = default_rng([n, p])
    amounts = rng.random((n, 30))
    gaps = np.linspace(0, 1, 30)[:, None] - np.linspace(0, 1, p)
    X = amounts @ np.exp(-((gaps / 0.05) ** 2) / 2)
    X += 1e-3 * rng.normal(size=(n, p))
    return Case(X, amounts[:, 5:9].sum(axis=1) + 0.05 * rng.normal(size=n))


def houses(n: int, p: int) -> Case:
    """Imitate Ames: skewed sizes, their total, rare levels, and dollars."""
    rng = default_rng([n, p])
    quality = rng.normal(size=n)
    table, log_price = pd.DataFrame(), 0.2 * quality
    for j in range(p // 2 - 1):
        z = 0.6 * quality + rng.normal(size=n)
        table[f"size{j}"] = np.round(10 ** rng.uniform(0, 3) * np.exp(z / 2))
        log_price += 0.05 * z / (1 + j)
    table["total"] = table.iloc[:, :3].sum(axis=1)
    for j in range(p - p // 2):
        k = 25 if j % 20 == 0 else rng.integers(2, 10)
        shares = np.geomspace(1, 0.003, k)
        codes = rng.choice(k, n, p=shares / shares.sum())
        table[f"kind{j}"] = pd.Categorical(codes)
        log_price += (j % 3 == 0) * 0.03 * rng.normal(size=k)[codes]
    price = 180_000 * np.exp(log_price + 0.1 * rng.normal(size=n))
    formula = "log(y) ~ " + " + ".join(table.columns.drop("total"))
    return Case(table, price.round(), formula)


def firms(n: int, p: int) -> Case:
    """Draw p − 1 numbers, and a category of 5,000 levels, or n/4 if fewer."""
    rng, levels = default_rng([n, p]), min(5000, n // 4)
    X, codes = rng.normal(size=(n, p - 1)), rng.permutation(n) % levels
    table = pd.DataFrame(X).add_prefix("x").assign(firm=pd.Categorical(codes))
    y = X.sum(axis=1) + rng.normal(size=levels)[codes] + rng.normal(size=n)
    return Case(table, y, "y ~ " + " + ".join(table.columns))


REAL = [prostate, diabetes, gasoline, households, training]
DRAWN = [factors, centred, dollars, weighted, dense, equal, spectra]
DRAWN += [houses, firms]
DESIGNS: dict[str, Callable[..., Case]] = {f.__name__: f for f in REAL}
DESIGNS |= {f.__name__: f for f in DRAWN}
