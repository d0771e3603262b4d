"""Linear regression, written to be read.

>>> import hatmatrix as hm
>>> fit = hm.ols("lpsa ~ lcavol + lweight", hm.datasets.prostate())
>>> fit.coef.round(2).tolist()
[0.65, 0.66]
"""

from . import datasets, projects
from .assess.criteria import criteria, ridge_scores, wmape
from .assess.cross_validation import CrossValidation, cross_validate
from .assess.diagnostics import (
    cooks_distance,
    leverage,
    robust_table,
    studentized_residuals,
    vif,
)
from .assess.folds import fold_labels
from .core.model import Model, Path
from .core.prepare import prepare
from .models.anova import FTest, anova, f_test
from .models.bayes import bayesian_lasso, gaussian_posterior
from .models.components import pcr, pls
from .models.elastic_net import elastic_net
from .models.fit import Fit
from .models.lasso import lasso, lasso_knots, threshold
from .models.ols import AliasWarning, ols, orthonormal_basis, project, projector
from .models.ridge import ridge
from .models.selection import lasso_intervals
from .models.subsets import backward, best_subset, forward, stagewise, stepwise
from .tables.files import read_table, write_table

__all__ = [
    "AliasWarning", "CrossValidation", "FTest", "Fit", "Model", "Path", "anova",
    "backward", "bayesian_lasso", "best_subset", "cooks_distance", "criteria",
    "cross_validate", "datasets", "elastic_net", "f_test", "fold_labels",
    "forward", "gaussian_posterior", "lasso", "lasso_intervals", "lasso_knots",
    "leverage", "ols", "orthonormal_basis", "pcr", "pls", "prepare", "project",
    "projector", "projects", "read_table", "ridge", "ridge_scores",
    "robust_table", "stagewise", "stepwise", "studentized_residuals",
    "threshold", "vif", "wmape", "write_table",
]  # fmt: skip
