# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 7. Many dials, one tradeoff
#
# Every model has a dial: a number of neighbours, a depth, a penalty, a stopping time. Turning one to hold the fit back is called **regularisation**. This lesson turns seven dials that look unrelated, and then finds one scale on which they can be compared.
#
# **After this lesson you can**
#
# - say which way each common dial moves bias and variance;
# - explain why ridge, early stopping and dropout do much the same thing;
# - measure a model's effective degrees of freedom, and use them to estimate test error.
#
# Allow 45 minutes. The assignment is `dials`.

# %%
import numpy as np
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from sklearn.tree import DecisionTreeRegressor

import bvlib as bv

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A puzzle
#
# We return to the sine wave, with 40 evenly spaced inputs and $\sigma = 0.3$.

# %%
def f(x):
    return np.sin(2 * np.pi * x)

n, sigma = 40, 0.3
x = np.linspace(0, 1, n)
problem = bv.Problem(f, n=n, noise_sd=sigma, design="grid")

# %% [markdown]
# Here are three models. One averages the 5 nearest observations, and has no coefficients at all. One is a regression with 20 coefficients, and a penalty of 1 on their squares. One is a tree with 4 leaves, so it predicts just 4 different values.
#
# **Predict.** Put them in order of variance, lowest first.

# %% [markdown]
# ## Neighbours and kernels
#
# **k nearest neighbours**, or k-NN, predicts the mean of the $k$ observations closest to $x$. Like least squares it is a weighted sum of the $y_i$, so the formulas of [lesson 3](03-polynomials.ipynb) apply. There are $k$ weights of $1/k$:
#
# $$\text{variance} = \sigma^2 \sum_i w_i^2 = \frac{\sigma^2}{k}, \qquad \text{bias}(x) = \frac1k \sum_{\text{neighbours}} f(x_i) - f(x).$$

# %% alt="Error against k. Variance falls as one over k, bias squared rises once the neighbourhood grows wide, and the total is lowest at a middling k."
neighbours = bv.sweep(KNeighborsRegressor(), problem, "n_neighbors", range(1, 21))
neighbours.plot(xlabel="neighbours k");

# %% [markdown]
# This dial runs backwards: a *small* $k$ is flexible. The bias comes from neighbours that are not near, so unlike a line's, it shrinks with more data. So does the bias of a fully grown tree, whose leaves get narrower. Their variance stays where it is.

# %%
denser = bv.sweep(KNeighborsRegressor(10), problem, "n", [40, 160, 640])
denser

# %%
grown = bv.sweep(DecisionTreeRegressor(), problem, "n", [10, 40], rounds=400, seed=SEED)
grown

# %% [markdown]
# A **kernel smoother** replaces the hard edge of the neighbourhood with weights that fade over a *bandwidth* $h$. Both are **linear smoothers**: a matrix $S$ takes the observations to the fitted values, $\hat y = Sy$.

# %%
def knn_matrix(k):
    rank = np.argsort(np.argsort(abs(x[:, None] - x), axis=1, kind="stable"), axis=1)
    return (rank < k) / k

def kernel_matrix(h):
    closeness = np.exp(-0.5 * ((x[:, None] - x) / h) ** 2)
    return closeness / closeness.sum(axis=1, keepdims=True)

def parts(S):
    """Exact bias² and variance, averaged over the training inputs."""
    return np.mean((S @ f(x) - f(x)) ** 2), sigma**2 * np.mean((S**2).sum(axis=1))

# %%
def turn(dial, matrix, values):
    for value in values:
        bias2, variance = parts(matrix(value))
        print(f"{dial} {value:4}: bias² {bias2:.4f}, variance {variance:.4f}")

turn("bandwidth", kernel_matrix, [0.01, 0.04, 0.16])

# %% [markdown]
# ## Ridge and lasso
#
# Give a regression plenty of features, here 20 smooth bumps along $x$, the columns of $\Phi$. Then charge it for using them. **Ridge** minimises $\|y - \Phi\beta\|^2 + \lambda\|\beta\|^2$, which gives
#
# $$S = \Phi(\Phi^\top\Phi + \lambda I)^{-1}\Phi^\top = U \operatorname{diag}\Big(\frac{d_j^2}{d_j^2 + \lambda}\Big) U^\top .$$
#
# The second form uses the singular value decomposition $\Phi = U \operatorname{diag}(d_j) V^\top$. The columns of $U$ are perpendicular patterns in $y$, and $d_j$ says how easily the features make pattern $j$. Least squares keeps each pattern whole.
# Ridge multiplies each by a factor below 1, which is the shrinkage of [lesson 4](04-estimators.ipynb), and it shrinks the hard, wiggly patterns most.

# %%
bumps = SplineTransformer(n_knots=18)
Phi = bumps.fit_transform(x[:, None])
U, d, _ = np.linalg.svd(Phi, full_matrices=False)

def ridge_matrix(penalty):
    return U * (d**2 / (d**2 + penalty)) @ U.T

# %% alt="Error against the ridge penalty on a logarithmic axis. Variance falls as the penalty grows, bias squared rises steeply beyond a penalty of 1, and the total has a shallow dip before that."
smoother = make_pipeline(bumps, Ridge(fit_intercept=False))
ridge = bv.sweep(smoother, problem, "ridge__alpha", np.logspace(-3, 1, 17))
ridge.plot(xlabel="penalty λ");

# %% [markdown]
# The **lasso** charges $\sum_j |\beta_j|$ instead, which sets small coefficients to exactly zero. It is not linear in $y$, so we simulate. It bets that few features matter; ridge bets that all matter a little. Try both bets on both kinds of truth, with 30 features and 40 points.

# %% alt="Stacked bars for ridge and lasso, each at the best of three penalties. When three of thirty coefficients matter, the lasso has the smaller error. When all matter equally, ridge does."
truths = {"3 matter": np.r_[np.ones(3), np.zeros(27)],
          "all matter": np.full(30, np.sqrt(0.1))}
dials = {"ridge": (Ridge(), [3, 10, 30]), "lasso": (Lasso(), [0.03, 0.1, 0.2])}
best = {}
for truth, coef in truths.items():
    for name, (model, values) in dials.items():
        linear = bv.Problem.gaussian(coef, n=40, noise_sd=1)
        tried = bv.sweep(model, linear, "alpha", values, rounds=100, seed=SEED)
        best[f"{name}, {truth}"] = tried[values.index(tried.best)]
bv.plots.bars(best);

# %% [markdown]
# ## Early stopping and dropout
#
# Fit the same features with no penalty, by gradient descent from $\beta = 0$: repeat $\beta \leftarrow \beta + \eta\,\Phi^\top(y - \Phi\beta)$. Each step removes a share $\eta d_j^2$ of what is left of pattern $j$, and we take $\eta$ small enough to keep every share below 1. So after $t$ steps the fit holds
#
# $$1 - (1 - \eta d_j^2)^t$$
#
# of it. Easy patterns are learned first, and wiggly ones last. **Stopping early** is therefore shrinkage too.

# %%
eta = 0.1

def stopping_matrix(steps):
    return U * (1 - (1 - eta * d**2) ** steps) @ U.T

y, beta = f(x) + rng.normal(0, sigma, n), np.zeros(20)
for _ in range(25):
    beta += eta * Phi.T @ (y - Phi @ beta)
print("the formula matches the loop:", np.allclose(Phi @ beta, stopping_matrix(25) @ y))
turn("steps", stopping_matrix, [5, 25, 125])

# %% [markdown]
# **Dropout** zeroes each feature of each example with probability $q$ during training, and scales the survivors by $1/(1 - q)$. That leaves a prediction's mean alone and gives it a variance. So, by bias² + variance once more, the expected training loss is
#
# $$\|y - \Phi\beta\|^2 + \frac{q}{1 - q} \sum_j \|\Phi_j\|^2 \beta_j^2 ,$$
#
# where $\Phi_j$ is column $j$. On a linear model, dropout is ridge, with each feature's penalty scaled by its size.

# %%
q = 0.2
dropped = Phi * (rng.random((5000, *Phi.shape)) > q) / (1 - q)
losses = ((y - dropped @ beta) ** 2).sum(axis=1)
penalised = ((y - Phi @ beta) ** 2).sum() + q / (1 - q) * (Phi**2).sum(axis=0) @ beta**2
print(f"with dropout {losses.mean():.2f} ± {losses.std() / np.sqrt(5000):.2f},",
      f"by the formula {penalised:.2f}")

# %%
def dropout_matrix(q):
    penalties = q / (1 - q) * (Phi**2).sum(axis=0)
    return Phi @ np.linalg.solve(Phi.T @ Phi + np.diag(penalties), Phi.T)

turn("dropout", dropout_matrix, [0.02, 0.1, 0.5])

# %% [markdown]
# ## Degrees of freedom
#
# A flexible fit follows its own noise. The **effective degrees of freedom** measure how closely:
#
# $$\text{df} = \frac{1}{\sigma^2} \sum_i \operatorname{Cov}(\hat y_i, y_i).$$
#
# For $\hat y = Sy$ that covariance is $\sigma^2 S_{ii}$, so df is the trace of $S$. It is $p$ for least squares, $n/k$ for k-NN, and $\sum_j d_j^2/(d_j^2 + \lambda)$ for ridge. Now any dials can share one axis. Here are four.

# %% alt="Expected test error against effective degrees of freedom for k-NN, a kernel, ridge and early stopping. All four fall steeply, reach a minimum between about 7 and 15 degrees of freedom, and then rise together."
families = {"k-NN": [knn_matrix(k) for k in range(1, 21)],
            "kernel": [kernel_matrix(h) for h in np.geomspace(0.012, 0.2, 40)],
            "ridge": [ridge_matrix(penalty) for penalty in np.geomspace(0.001, 5, 40)],
            "early stopping": [stopping_matrix(steps) for steps in range(2, 300)]}
paths = {name: np.array([(np.trace(S), sum(parts(S)) + sigma**2) for S in family]).T
         for name, family in families.items()}
bv.plots.paths(paths, xlabel="effective degrees of freedom", xlim=(2, 21),
               ylabel="expected test error", ylim=(0.09, 0.25));

# %% [markdown]
# Each traces a U, and on the right they rise at much the same rate. On the left they differ, because df says how much flexibility a model has and not whether it is the right kind. Averaging over a neighbourhood suits a smooth wave better than pulling every bump toward zero does.

# %% [markdown]
# ## Estimating test error with Cp
#
# The covariance in df is the cross term from the end of [lesson 2](02-decomposition.ipynb). So, for any model at fixed inputs,
#
# $$\mathbb E[\text{test error}] = \mathbb E[\text{training error}] + \frac{2\sigma^2\,\text{df}}{n}.$$
#
# Drop the expectations and you have **Mallows's $C_p$**, an estimate of test error from one training set. It needs $\sigma^2$, which in practice is estimated from a flexible fit.

# %% alt="Training error, Cp and expected test error against the kernel's degrees of freedom, averaged over many training sets. Training error only falls. Cp lies on the test error and has the same minimum."
ys = f(x) + rng.normal(0, sigma, (2000, n))
df, test = paths["kernel"]
training = np.array([np.mean((ys - ys @ S.T) ** 2) for S in families["kernel"]])
cp = training + 2 * sigma**2 * df / n
bv.plots.curves(df, {"test error": test, "training error": training},
                points=(df, cp), points_label="mean of Cp", ylim=(0, 0.3),
                xlabel="effective degrees of freedom", ylabel="squared error");

# %% [markdown]
# ## Explore
#
# Choose a model, and turn its dial from rigid to flexible. Which part of the error grows, whatever the model? Which of the three has the lowest minimum?

# %%
bv.explore.dials(problem)

# %% [markdown]
# ## Break an assumption
#
# It is tempting to count a tree's leaves as its degrees of freedom. That assumes that the cuts were fixed in advance, but a tree *searches* for them, using the noise. The covariance formula still holds, and we can simulate it.

# %%
tree = DecisionTreeRegressor(max_depth=2)
flat = rng.normal(0, sigma, (1500, n))  # pure noise: there is nothing real to find
fitted = np.array([tree.fit(x[:, None], noise).predict(x[:, None]) for noise in flat])
followed = (fitted * flat).sum(axis=1) / sigma**2
stderr = followed.std() / np.sqrt(1500)
print(f"at most 4 leaves, and {followed.mean():.1f} ± {stderr:.1f} degrees of freedom")

# %% [markdown]
# The search costs more than the leaves themselves, so a $C_p$ that counted leaves would be far too hopeful. Here is the tree's own dial.

# %% alt="Error against tree depth. Bias squared falls to nothing by depth 4. Variance climbs, with a bump at depth 2, toward the level of the noise, and the total is lowest at depth 3."
depths = bv.sweep(tree, problem, "max_depth", range(1, 9), rounds=400, seed=SEED)
depths.plot(xlabel="tree depth");

# %% [markdown]
# The bump at depth 2 is the search at work: four leaves can be placed on this wave in several ways that are nearly as good, and the noise picks among them. With eight leaves the choice matters less, and bias and variance *both* fall. Now for the puzzle.

# %%
print(f"ridge     {ridge[12].variance:.3f}")
print(f"5-NN      {neighbours[4].variance:.3f}")
print(f"4 leaves  {depths[1].variance:.3f} ± {depths[1].stderr.variance:.3f}")

# %% [markdown]
# The model with 20 coefficients varies least, and the one with 4 values varies most. Counting parameters does not measure flexibility.

# %% [markdown]
# ## Takeaways
#
# - More neighbours, a wider kernel, a shallower tree, a larger penalty, fewer steps and more dropout usually trade variance for bias.
# - Effective degrees of freedom measure how much a fit follows its own noise. For a linear smoother they are the trace of $S$.
# - At the training inputs, test error exceeds training error by $2\sigma^2\,\text{df}/n$ on average.
# - Searching for a model uses degrees of freedom too.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** With fixed inputs and $\sigma = 2$, what is the variance of 8-NN?
#
# <details><summary>1/4</summary><b>No.</b> That uses σ where σ² belongs.</details>
# <details><summary>1/2</summary><b>Yes.</b> It is σ²/k, or 4/8.</details>
# <details><summary>1/16</summary><b>No.</b> The eight squared weights add up to 1/8, not 1/64.</details>
#
# **2.** Which change makes a model more flexible?
#
# <details><summary>Raising k in k-NN</summary><b>No.</b> More neighbours mean more averaging.</details>
# <details><summary>Raising the ridge penalty</summary><b>No.</b> That shrinks every pattern further.</details>
# <details><summary>Running gradient descent for longer</summary><b>Yes.</b> The wiggly patterns are learned last.</details>
#
# **3.** A design has two singular values, with squares 9 and 1. How many degrees of freedom has ridge with $\lambda = 3$?
#
# <details><summary>1</summary><b>Yes.</b> They are 9/12 + 1/4.</details>
# <details><summary>2</summary><b>No.</b> That is least squares, with no penalty.</details>
# <details><summary>10/13</summary><b>No.</b> Each pattern is shrunk by its own factor, and the factors are then added.</details>
#
# **4.** A least-squares fit to 50 points has a training error of 3 and 10 degrees of freedom, and $\sigma^2 = 5$. What is $C_p$?
#
# <details><summary>4</summary><b>No.</b> That adds the variance once. Training error is too low by that much, and test error higher by as much again.</details>
# <details><summary>5</summary><b>Yes.</b> It is 3 + 2 × 5 × 10/50.</details>
# <details><summary>8</summary><b>No.</b> The noise is in the training error already.</details>
#
# **5.** You try 100 features, none clearly useful, keep the best 3, and fit those by least squares. How many degrees of freedom have you used?
#
# <details><summary>3</summary><b>No.</b> That would hold had you chosen them before seeing y.</details>
# <details><summary>More than 3</summary><b>Yes.</b> The chosen features are the ones that best matched the noise.</details>
# <details><summary>Exactly 100</summary><b>No.</b> The fit follows the noise less closely than one with all 100 would.</details>
#
# **Sources.** C. Mallows (1973), "Some comments on Cp". B. Efron (1986), "How biased is the apparent error rate of a prediction rule?". S. Wager, S. Wang and P. Liang (2013), "Dropout training as adaptive regularization".
#
# **Next:** the assignment [dials](../exercises/dials/dials.ipynb), then [lesson 8](08-diagnosis.ipynb).
