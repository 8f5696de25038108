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
# # 10. Double descent
#
# Large neural networks have more parameters than training points, fit those points exactly, and still predict well. That seems to contradict the U-curve. The same thing happens in plain linear regression, where we can work out why.
#
# **After this lesson you can**
#
# - locate the interpolation threshold, and explain the peak there;
# - compute the bias and variance of the minimum-norm fit;
# - say what removes the peak, and what the decomposition does and does not claim.
#
# Allow 40 minutes.

# %%
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, Ridge

import bvlib as bv

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A puzzle
#
# The truth is linear in 80 independent standard normal features, $f(x) = x \cdot \beta$, with $\|\beta\|^2 = 1$ and $\sigma = 0.2$. The first five features carry 40% of the signal, and the others share the rest. We have $n = 40$ points, and we fit by least squares on the first $p$ features.

# %%
n, sigma = 40, 0.2
beta = np.sqrt(np.r_[np.full(5, 0.4 / 5), np.full(75, 0.6 / 75)])

# %% [markdown]
# At $p = n$ the fit passes through every training point. That is the **interpolation threshold**. Beyond it many fits do, and we take the one with the smallest $\|\hat\beta\|$, as `np.linalg.lstsq` does.
#
# **Predict.** Rank $p$ = 5, 40 and 80 by test error.

# %% [markdown]
# ## By hand
#
# The features are independent with variance 1, so a fit's test error is $\|\hat\beta - \beta\|^2 + \sigma^2$, and we need no test set.

# %%
def one_fit(p):
    """Coefficients from a fresh training set, with zeros for the features left out."""
    X = rng.normal(size=(n, 80))
    y = X @ beta + rng.normal(0, sigma, n)
    return np.r_[np.linalg.lstsq(X[:, :p], y)[0], np.zeros(80 - p)]

tried = np.array([1, 5, 10, 20, 30, 35, 40, 45, 50, 60, 70, 80])
errors = np.array([[np.sum((one_fit(p) - beta) ** 2) + sigma**2 for _ in range(300)]
                   for p in tried])
medians = dict(zip(tried, np.median(errors, axis=1)))
print(*(f"p = {p}: median error {medians[p]:.2f}" for p in (5, 40, 80)), sep="\n")

# %% [markdown]
# The model that only just interpolates is by far the worst, and the one with twice as many coefficients as points is the best.

# %% [markdown]
# ## The exact curve
#
# To a model with $p$ features, the features left out are more noise. Let $r^2$ be the signal in its own features, and $s^2 = \sigma^2 + 1 - r^2$ all the rest. Then the test error is bias² + variance + $s^2$. We quote two results about normal random matrices. Below the threshold, for $p < n - 1$, least squares is unbiased for its own coefficients, and
#
# $$\text{variance} = s^2 \frac{p}{n - p - 1}.$$
#
# That is lesson 3's $\sigma^2 p/n$, made worse by the randomness of the inputs. Above the threshold, for $p > n + 1$,
#
# $$
# \text{bias}^2 = r^2\Big(1 - \frac np\Big)^2, \qquad
# \text{variance} = r^2\,\frac np\Big(1 - \frac np\Big) + s^2 \frac{n}{p - n - 1}.
# $$
#
# The bias is easy to see. The minimum-norm fit lies in the span of the $n$ training inputs, a random $n$ of the $p$ directions, so on average it recovers a share $n/p$ of the truth. **The minimum norm is a form of shrinkage**, and it grows stronger with $p$.

# %% alt="Test error against the number of features on a logarithmic scale. It dips at 5 features, climbs to an infinite peak at 40, and descends again to its lowest value at 80. Simulated means lie on the exact curve."
def seen_by(p):
    s = np.sqrt(sigma**2 + np.sum(beta[p:] ** 2))
    return bv.Problem.gaussian(beta[:p], n, noise_sd=s)

ps = np.arange(1, 81)
exact = [bv.decompose(LinearRegression(fit_intercept=False), seen_by(p)) for p in ps]
total, safe = np.array([r.total for r in exact]), abs(tried - n) > 8
bv.plots.curves(ps, {"total": total, "variance": [r.variance for r in exact]},
                points=(tried[safe], errors[safe].mean(axis=1)),
                points_label="simulated mean", yscale="log", ylim=(0.02, 30),
                xlabel="features p", ylabel="squared error");

# %% [markdown]
# There is the old U on the left, with its bottom at $p = 5$ and an error of 0.73. Then comes the peak, which is variance, and infinite for $p$ from 39 to 41. Then the **second descent**, to 0.58. (We plot no simulated means near the peak, where they cannot be trusted.)
#
# The peak has the same cause as the disasters of lessons 3 and 5. The fit divides the noise by the singular values of $X$, and a nearly square random matrix nearly always has a tiny one. With exactly enough freedom to interpolate there is one way to do it, however wild. With more there is a choice, and we choose the tamest.

# %%
smallest = {}
for p in (20, 40, 80):
    singular_values = np.linalg.svd(rng.normal(size=(100, n, p)), compute_uv=False)
    smallest[p] = np.median(singular_values.min(axis=1))
    print(f"p = {p}: the smallest singular value is typically {smallest[p]:.2f}")

# %% [markdown]
# Nothing here contradicts the decomposition, which is an identity. What fails is the habit of reading the number of parameters as flexibility.

# %% [markdown]
# ## Random features
#
# A step toward a neural network: pass the inputs through $p$ hidden units with random, frozen weights, and fit only the output layer. We train on 60 of the diabetes patients, and test on the rest. The target is standardised, so guessing its mean scores about 1.

# %%
patients, progression = load_diabetes(return_X_y=True)

def network_errors(p, penalties):
    train, test = np.split(rng.permutation(len(patients)), [60])
    scaled = lambda a: (a - a[train].mean(axis=0)) / a[train].std(axis=0)
    X, y = scaled(patients), scaled(progression)
    weights, offsets = rng.normal(size=(10, p)), rng.normal(size=p)
    hidden = np.maximum(0, X @ weights + offsets) / np.sqrt(10 * p)
    U, d, Vt = np.linalg.svd(hidden[train], full_matrices=False)
    fits = [Vt.T @ (d / (d**2 + penalty) * (U.T @ y[train])) for penalty in penalties]
    return [np.mean((hidden[test] @ fit - y[test]) ** 2) for fit in fits]

# %% alt="Median test error against hidden units on logarithmic axes. With almost no penalty there is a tall peak at 60 units, the number of training points. With a ridge penalty the error falls smoothly and there is no peak."
widths = np.array([3, 6, 12, 25, 40, 50, 60, 70, 90, 150, 300, 1000])
runs = [[network_errors(p, [1e-12, 1]) for _ in range(40)] for p in widths]
bare, penalised = np.median(runs, axis=1).T
bv.plots.curves(widths, {"minimum norm": bare, "ridge, λ = 1": penalised}, xscale="log",
                yscale="log", xlabel="hidden units p", ylabel="median test error");

# %% [markdown]
# The peak is there on real data, at $p = n$. And **ridge removes it**: it replaces the factor $1/d$ by $d/(d^2 + \lambda)$, which cannot blow up. The peak is a symptom of too little regularisation. Notice too that the second descent need not beat the first: on these noisy data, the widest interpolating network loses to one with a dozen units, and to every wide penalised one.

# %% [markdown]
# ## Explore
#
# Back in the linear problem, put $p$ at the threshold, and raise the penalty until the peak is gone. Does the same penalty help at $p = 80$?

# %%
bv.explore.double_descent(beta, n, sigma)

# %% [markdown]
# ## What is held fixed
#
# The expected error is a plain fact. Its split depends on what you imagine being redrawn. At $p = 80$, keep one set of training inputs, and redraw only the noise. The result depends on the set, so we average it over 200 of them.

# %% alt="Two stacked bars of nearly equal length. With the inputs redrawn, the error is about half bias squared and half variance. With the inputs fixed it is almost all bias squared."
redrawn = exact[-1]
fixed = []
for _ in range(200):
    inverse = np.linalg.pinv(inputs := rng.normal(size=(n, 80)))
    mean_fit = inverse @ inputs @ beta
    fixed.append([np.sum((mean_fit - beta) ** 2), sigma**2 * np.sum(inverse**2)])
fixed_bias2, fixed_variance = np.mean(fixed, axis=0)
stderr = np.sum(fixed, axis=1).std() / np.sqrt(200)
bv.plots.bars({"inputs redrawn": redrawn,
               "inputs fixed": (fixed_bias2, fixed_variance, stderr)});

# %% [markdown]
# With fixed inputs, the directions that the data never see are the same every time, so missing them is bias. With redrawn inputs they change, and half of that error is booked as variance. Likewise, we called the features left out "noise"; someone who knew them would call that part of the error bias. When two papers
# disagree about which part peaks, check what each holds fixed.

# %% [markdown]
# ## Break an assumption
#
# We have taken it for granted that more data never hurts. But the threshold can be approached from either side. Keep all 80 features and add points.

# %% alt="Test error against the number of training points with 80 features, on a logarithmic scale. It falls until about 60 points, rises to a peak at 80, and then falls far lower."
sizes = [10, 20, 30, 40, 50, 60, 65, 70, 74, 77, 80, 83, 86, 90, 100, 120, 160]
growing = bv.sweep(LinearRegression(fit_intercept=False), seen_by(80), "n", sizes)
totals = dict(zip(sizes, growing.column("total")))
bv.plots.curves(sizes, {"total": growing.column("total")}, yscale="log", ylim=(0.04, 3),
                xlabel="training points n", ylabel="squared error");

# %% [markdown]
# Going from 60 points to 77 raises the error from 0.42 to 1.62, and the curve passes through infinity between 77 and 83. More data has weakened the shrinkage that was protecting us. A well-chosen ridge penalty cures this too.

# %%
ridge = Ridge(80 * sigma**2, fit_intercept=False)
cured = bv.sweep(ridge, seen_by(80), "n", [60, 70, 80, 90], seed=SEED)
cured

# %% [markdown]
# ## Where to read on
#
# Nobody asks a neural network for the minimum norm. But gradient descent from zero only ever moves within the span of the training inputs, so on a linear model it finds that solution unasked. Such preferences of the optimiser are called **implicit regularisation**.

# %%
inputs = rng.normal(size=(n, 80))
targets, descended = inputs @ beta + rng.normal(0, sigma, n), np.zeros(80)
for _ in range(5000):
    descended += inputs.T @ (targets - inputs @ descended) / 400
minimum_norm = np.linalg.pinv(inputs) @ targets
print("gradient descent found the minimum norm:", np.allclose(descended, minimum_norm))

# %% [markdown]
# A very wide network, suitably scaled, stays close to its starting weights and behaves like a linear model on fixed features, which are described by the **neural tangent kernel**. That carries this lesson over to some networks. How far it explains the ones used in practice is still open.

# %% [markdown]
# ## Takeaways
#
# - The test error of unpenalised least squares peaks where the model can only just interpolate. The peak is variance.
# - Beyond it, the minimum norm acts as shrinkage, and the error can fall again.
# - Ridge removes the peak.
# - The split into bias and variance depends on what is redrawn. The total, averaged over everything, does not.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** You fit unpenalised least squares to 200 points. With how many features do you expect the worst test error?
#
# <details><summary>20</summary><b>No.</b> That may underfit, but its variance is small.</details>
# <details><summary>About 200</summary><b>Yes.</b> That is the interpolation threshold.</details>
# <details><summary>2,000</summary><b>No.</b> So far past the threshold, the minimum norm shrinks hard.</details>
#
# **2.** Least squares has 10 standard normal features, 21 points and $\sigma = 1$. What is its variance?
#
# <details><summary>10/21</summary><b>No.</b> That is σ²p/n, which holds at fixed inputs.</details>
# <details><summary>1</summary><b>Yes.</b> It is 10/(21 − 10 − 1).</details>
# <details><summary>Infinite</summary><b>No.</b> That happens only within one of the threshold.</details>
#
# **3.** With $p = 4n$ and $\|\beta\|^2 = 16$, and the inputs redrawn, what is the bias² of the minimum-norm fit?
#
# <details><summary>0</summary><b>No.</b> It fits the training points exactly, but recovers only a quarter of β on average.</details>
# <details><summary>9</summary><b>Yes.</b> It is 16 × (3/4)².</details>
# <details><summary>12</summary><b>No.</b> That is the bias² with the inputs held fixed.</details>
#
# **4.** Does double descent refute the bias-variance decomposition?
#
# <details><summary>It does, since the error is not U-shaped</summary><b>No.</b> The decomposition never promised a U.</details>
# <details><summary>It does not: variance rises and then falls</summary><b>Yes.</b> The identity holds at every p where the expectations exist.</details>
# <details><summary>It does, since interpolating fits have no bias</summary><b>No.</b> They can have a great deal.</details>
#
# **5.** Your model sits at the peak. Which is the safest way off it?
#
# <details><summary>Add a ridge penalty</summary><b>Yes.</b> It bounds the factor that magnifies the noise.</details>
# <details><summary>Train for longer</summary><b>No.</b> That brings it closer to the wild interpolating fit.</details>
# <details><summary>Add one or two points</summary><b>No.</b> That leaves it next to the threshold.</details>
#
# **Sources.** M. Belkin, D. Hsu, S. Ma and S. Mandal (2019), "Reconciling modern machine-learning practice and the classical bias-variance trade-off". M. Belkin, D. Hsu and J. Xu (2020), "Two models of double descent for weak features". T. Hastie, A. Montanari, S. Rosset and R. Tibshirani (2022), "Surprises in high-dimensional ridgeless least squares interpolation". A. Jacot, F. Gabriel and C. Hongler (2018), "Neural tangent kernel".
#
# **Next:** [lesson 11](11-no-free-lunch.ipynb).
