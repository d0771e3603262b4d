"""F tests: of two nested models, and of each term of one."""

import numpy as np
import pandas as pd

from hatmatrix.core.arguments import read_flag
from hatmatrix.core.linalg import lengths, r_factor
from hatmatrix.core.rank import is_new
from hatmatrix.core.report import Report
from hatmatrix.core.rounding import rounding
from hatmatrix.methods import inference
from hatmatrix.models.fit import Fit, require_fit
from hatmatrix.tables.columns import listing


class FTest(Report, eq=True):
    """The result of `f_test`."""

    statistic: float  #: F.
    p: float  #: The chance of a larger F if the small model is right.
    df: tuple[int, int]  #: Those of its numerator and its denominator.
    rss: tuple[float, float]  #: Those of the small and the large model.

    def _report(self) -> tuple[str, pd.DataFrame]:
        extra, df = self.df
        heading = f"F({extra}, {df}) = {self.statistic:.4g}, p = {self.p:.4g}"
        values = {"rss": self.rss, "df_resid": (df + extra, df)}
        return heading, pd.DataFrame(values, ["small", "large"])


def f_test(small: Fit, large: Fit) -> FTest:
    """Test whether the large model's extra columns are all useless.

    Both are fits to the same rows, response and weights. The columns of
    ``large`` must span those of ``small``, but need not include them by name.

    >>> small = hm.ols("lpsa ~ lcavol", hm.datasets.prostate())
    >>> large = hm.ols("lpsa ~ lcavol + age + lcp", hm.datasets.prostate())
    >>> print(f"{hm.f_test(small, large).p:.2f}")
    0.59
    """
    if not (isinstance(small, Fit) and isinstance(large, Fit)):
        raise TypeError("f_test compares two fits made by hm.ols.")
    y0, y1 = small.data.y, large.data.y
    if len(y0) != len(y1) or abs(y0 - y1).max() > rounding(1) * abs(y1).max():
        fault = f"small and large have different responses, of {len(y0)} and"
        raise ValueError(f"{fault} {len(y1)} rows. Fit the same rows in order.")
    if not np.array_equal(small.data.w, large.data.w):
        raise ValueError("small and large were fitted with different weights.")
    if small.rank >= large.rank:
        fault = f"small has {small.rank} coefficients and large {large.rank}"
        raise ValueError(f"{fault}. Pass the smaller model first.")
    _require_nested(small, large)
    _require_noise(large, "large")
    df0, df1 = small.df_resid, large.df_resid
    F, p = inference.f_test(small.rss, df0, large.rss, df1)
    return FTest(F, p, (df0 - df1, df1), (small.rss, large.rss))


def anova(fit: Fit, sequential: bool = False) -> pd.DataFrame:
    """Give each term of a fit its df, sum of squares, F and p.

    A term is tested after all the others that do not contain it (type II). With
    ``sequential=True`` it is tested after those that come before it (type I),
    and the sums of squares add up to the total. The last row is the residual.

    >>> fit = hm.ols("lpsa ~ lcavol + C(gleason)", hm.datasets.prostate())
    >>> hm.anova(fit).round(2)
                df     ss      F     p
    lcavol       1  41.29  67.75  0.00
    C(gleason)   3   2.84   1.55  0.21
    residual    92  56.08    NaN   NaN
    """
    require_fit(fit)
    _require_noise(fit, "The model")
    sequential, rows = read_flag(sequential, "sequential"), []
    coding, terms = fit.coding, set(range(len(fit.coding.terms)))
    for t in sorted(terms):
        others = terms - {t} - coding.containing(t)
        before = set(range(t)) if sequential else others
        rss0, rank0 = fit.solution.rss_and_rank(before)
        rss1, rank1 = fit.solution.rss_and_rank(before | {t})
        df, ss, test = rank1 - rank0, 0.0, (np.nan, np.nan)
        if df > 0:
            ss, left = max(rss0 - rss1, 0), fit.df_resid
            test = inference.f_test(fit.rss + ss, left + df, fit.rss, left)
        rows.append((df, ss, *test))
    rows.append((fit.df_resid, fit.rss, np.nan, np.nan))
    last = "(residual)" if "residual" in coding.terms else "residual"
    return pd.DataFrame(rows, [*coding.terms, last], ["df", "ss", "F", "p"])


def _require_noise(fit: Fit, name: str) -> None:
    if fit.sigma == 0 or fit.is_exact:
        raise ValueError(f"{name} fits y exactly, so F would divide by zero.")


def _require_nested(small: Fit, large: Fit) -> None:
    """Refuse if a column of small adds to the span of large."""
    root, X, noise = np.sqrt(large.data.w)[:, None], [], []
    for fit in large, small:
        problem, kept = fit.solution.outline, fit.solution.kept
        if problem.intercept:
            X.append(root)
            noise.append(rounding(fit.n) * lengths(root))
        centred = fit.coding.dense(fit.data.X) - problem.x_mean
        X.append(root * centred[:, kept])
        noise.append(problem.noise[kept])
    new = is_new(r_factor(np.hstack(X)), np.concatenate(noise), large.rank)
    names = ["intercept"] if small.data.intercept else []
    names += [small.coding.names[j] for j in small.solution.kept]
    if outside := np.array(names)[new].tolist():
        fault = f"The models are not nested: small has {listing(outside)}"
        raise ValueError(f"{fault}, which large does not span. Add it there.")
