import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from draws import every_draw

GRID = np.arange(-12_000, 12_001) / 1000


def masses(log_density):
    mass = np.exp(log_density - log_density.max())
    return mass / mass.sum()


@every_draw
def test_two_priors(v):
    likelihood = -v.sxx * (GRID - v.sxy / v.sxx) ** 2 / (2 * v.sigma**2)
    mass = masses(likelihood - (GRID / v.tau) ** 2 / 2)
    mean = GRID @ mass
    sd = np.sqrt((GRID - mean) ** 2 @ mass)
    assert (v.mean, v.sd) == pytest.approx((mean, sd), rel=1e-5)
    ends = mean - 2 * sd, mean + 2 * sd
    assert (v.lower, v.upper) == pytest.approx(ends, abs=1e-4)
    assert abs(v.lower) > 0.1
    mode = GRID[np.argmax(likelihood - abs(GRID) / v.s)]
    assert v.mode == pytest.approx(mode, abs=1e-3)


@every_draw
def test_three_powers(v):
    z, b = v.shown["z"].to_numpy(), GRID[GRID >= 0]
    lost = {}
    for run, q in v.powers.items():
        cost = (b - z[:, None]) ** 2 / 2 + v.lam * b**q / q
        best = b[cost.argmin(axis=1)]
        assert v.shown[run].to_numpy() == pytest.approx(best, abs=1.1e-3)
        assert (v.shown[run].min() > 0) == (run == v.high)
        lost[run] = (z - v.shown[run].to_numpy())[best > 0]
    assert lost[v.one] == pytest.approx(v.lam)
    assert len(lost[v.low]) >= 3
    assert all(np.diff(lost[v.low]) < 0)
    for run in v.low, v.high:
        assert v.found[run] == pytest.approx(v.powers[run], abs=0.004)


@every_draw
def test_laplace_mean(v):
    mass = masses(stats.norm.logpdf(v.z - GRID) - v.lam * abs(GRID))
    mean, lead = GRID @ mass, np.sign(GRID) @ mass
    assert mean == pytest.approx(v.z - v.lam * lead, abs=1e-4)
    assert v.mode == pytest.approx(GRID[mass.argmax()])
    assert 0 < lead < 1
    assert v.mode < mean < v.z


@every_draw
def test_adverts(v):
    # The prior is two more cases, each of which observes a slope to be zero.
    X = np.vstack([sm.add_constant(v.table[["radio", "press"]]), np.eye(3)[1:]])
    y = np.r_[v.table["sales"], 0, 0]
    for ours, tau in (v.first, v.tau), (v.second, 5 * v.tau):
        weights = np.repeat([1 / v.sigma**2, 1 / tau**2], [30, 2])
        fit = sm.WLS(y, X, weights).fit(cov_type="fixed scale")
        assert ours.mean == pytest.approx(fit.params[1:])
        assert ours.cov == pytest.approx(fit.cov_params()[1:, 1:])
        both = fit.t_test([[0, 1, 1], [0, 1, -1]])
        assert ours.centre == pytest.approx(both.effect)
        assert ours.sd == pytest.approx(both.sd)
        near = stats.ncx2(1, both.tvalue[1] ** 2)
        assert ours.chance == pytest.approx(
            near.cdf((v.bound / both.sd[1]) ** 2)
        )
    assert v.first.sd[0] < 0.2 * v.prior_sd
    assert v.first.sd[1] > 0.97 * v.prior_sd
    assert v.second.centre[0] == pytest.approx(v.first.centre[0], rel=0.03)
    assert v.second.sd[0] == pytest.approx(v.first.sd[0], abs=0.03)
    assert v.first.chance > 0.95 > 0.5 > v.second.chance


@every_draw
def test_root_penalty(v):
    b = np.arange(-100, 100 * v.z) / 100
    g = (b - v.z) ** 2 / 2 + 2 * v.lam * np.sqrt(abs(b))
    dips = 1 + np.flatnonzero((g[1:-1] < g[:-2]) & (g[1:-1] < g[2:]))
    assert b[dips] == pytest.approx([0, v.b])
    assert g[dips] == pytest.approx([v.at_zero, v.in_valley])
    assert v.at_zero != v.in_valley
    assert v.estimate == b[g.argmin()]
    bend = np.diff(g, 2)[dips[1] - 1] / 0.01**2
    assert v.curvature == pytest.approx(bend, abs=1e-4)
    # Each positive b beats zero up to some λ, and the tie is the last of them.
    b = b[b > 0]
    lasts = (v.z**2 - (b - v.z) ** 2) / (4 * np.sqrt(b))
    assert v.tie == pytest.approx(lasts.max(), rel=1e-4)
    assert v.jump == pytest.approx(b[lasts.argmax()], abs=0.01)
