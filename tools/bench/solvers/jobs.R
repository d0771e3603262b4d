# Each job in R: a function of a tolerance, on the case that serve.R has loaded.
suppressMessages({library(glmnet); library(leaps); library(pls)})
glmnet.control(fdev = 0, devmax = 1) # follow the whole grid, as the others do

# A rival pays for its own dummies.
numbers <- function() {
  if (is.matrix(X)) X
  else if (any(is_kind)) model.matrix(~ ., X)[, -1]
  else as.matrix(X)
}

fit_lm <- function() {
  if (!is.matrix(X)) lm(y ~ ., frame, weights = w)
  else if (intercept) lm(y ~ X) else lm(y ~ X - 1)
}

fit_formula <- function() lm(as.formula(model), frame, weights = w)

# glmnet divides the RSS by the total weight, and its ridge penalty by the
# deviation of y. This is cv.glmnet's loop, but with the same λ in every fold.
penalised <- function(type) function(tol) {
  fit <- function(x, y, w) {
    s <- sqrt(weighted.mean((y - weighted.mean(y, w))^2, w))
    both <- l1_ratio + (1 - l1_ratio) * s
    glmnet(x, y, weights = w, alpha = l1_ratio / both, thresh = tol^2,
           lambda = lambdas * both / sum(w), intercept = intercept,
           type.gaussian = type, maxit = 1e8)
  }
  x <- numbers()
  u <- if (is.null(w)) rep(1, length(y)) else w
  errors <- NULL
  for (fold in unique(folds)) {
    out <- folds == fold
    part <- fit(x[!out, ], y[!out], u[!out])
    guess <- as.matrix(x[out, , drop = FALSE] %*% part$beta)
    gaps <- y[out] - guess - rep(part$a0, each = sum(out))
    errors <- rbind(errors, u[out] %*% gaps^2)
  }
  list(fit(x, y, u)$beta, if (length(folds)) colSums(errors) / sum(u))
}

components <- function(method) function(tol) {
  x <- numbers()
  fit <- mvr(y ~ x, ncomp = min(ncol(X), 20), method = method, scale = TRUE,
             validation = "CV", segments = split(seq_along(y), folds))
  list(fit$validation$PRESS / length(y))
}

subsets <- function(method) function(tol) {
  x <- numbers()
  fit <- regsubsets(x, y, nvmax = ncol(x), method = method, really.big = TRUE)
  list(fit$ress[-1])
}

jobs <- list(
  lm = function(tol) {
    fit <- fit_lm()
    table <- coef(summary(fit)) # it leaves out the rows of dropped columns
    table <- table[match(names(coef(fit)), rownames(table)), , drop = FALSE]
    half <- qt(0.975, fit$df.residual) * table[, 2]
    list(t(cbind(table, table[, 1] - half, table[, 1] + half)))
  },
  formula = function(tol) list(sort(coef(summary(fit_formula()))[, 2])),
  drop1 = function(tol) {
    table <- drop1(fit_formula(), test = "F")
    list(sort(c(table$RSS[1], table$`Sum of Sq`[-1])))
  },
  step = function(tol) {
    list(deviance(step(fit_lm(), direction = "both", trace = 0)))
  },
  covariance = penalised("covariance"),
  naive = penalised("naive"),
  svdpc = components("svdpc"),
  kernelpls = components("kernelpls"),
  forward = subsets("forward"),
  backward = subsets("backward"),
  exhaustive = subsets("exhaustive")
)
