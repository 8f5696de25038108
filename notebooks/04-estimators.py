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
# # 4. Estimators: when bias pays
#
# Statistics courses prize unbiased estimators. This lesson strips the tradeoff down to estimating one number, and finds
# that a little bias, taken on purpose, often brings you closer to the truth.
#
# **After this lesson you can**
#
# - split the mean squared error of any estimator into bias² and variance;
# - find the best amount of shrinkage, and say what you must know to find it;
# - explain how James and Stein's estimator learns that amount from the data.
#
# Allow 40 minutes. The assignment is `estimators`.

# %%
import numpy as np

import bvlib as bv

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A puzzle
#
# You have $n = 5$ measurements from a normal distribution, and want its variance $\sigma^2$, which is secretly 25. You add up the squared
# deviations from the sample mean,
#
# $$S = \sum_{i=1}^n (x_i - \bar x)^2,$$
#
# and divide by something. Your statistics course said $n - 1$. `np.var` uses $n$.
#
# **Predict.** Which divisor lands closest to 25, in mean squared error: 4, 5, or something else?

# %% [markdown]
# ## MSE = bias² + variance
#
# An estimator $\hat\theta$ of a number $\theta$ is random because the sample is. Add and subtract its mean, as in
# [lesson 2](02-decomposition.ipynb). The cross term vanishes for the same reason, and leaves
#
# $$
# \text{MSE} = \mathbb E[(\hat\theta - \theta)^2] = \underbrace{(\mathbb E[\hat\theta] - \theta)^2}_{\text{bias}^2} + \underbrace{\operatorname{Var}(\hat\theta)}_{\text{variance}}.
# $$
#
# There is no noise term, because we are aiming at $\theta$ itself and not at a noisy new observation. Draw many samples, a row each, and try three divisors.

# %%
n, truth = 5, 25
samples = rng.normal(0, np.sqrt(truth), (200_000, n))
S = ((samples - samples.mean(axis=1, keepdims=True)) ** 2).sum(axis=1)

# %%
def report(name, estimates, truth):
    errors = (estimates - truth) ** 2
    print(f"{name}:  bias {estimates.mean() - truth:5.1f}",
          f"  variance {estimates.var():5.0f}",
          f"  MSE {errors.mean():5.1f} ± {errors.std() / np.sqrt(len(errors)):.1f}")

for divisor in (4, 5, 6):
    report(f"S/{divisor}", S / divisor, truth)

# %% [markdown]
# Dividing by 4 is unbiased, and it is the worst of the three. Dividing by 6 is too low by a third on average, and it is the best.

# %% alt="The distributions of S over 4 and S over 6. Both peak below the truth of 25 and have long right tails. The tail of S over 4 is much longer."
bv.plots.histograms({"S/4, unbiased": S / 4, "S/6": S / 6}, truth, (0, 100),
                    xlabel="estimate of σ²");

# %% [markdown]
# The unbiased estimate is usually too low. It gets its average right through occasional huge overestimates, and squared error punishes those.
# Dividing by more pulls that tail in.

# %% [markdown]
# ## The best divisor
#
# Take any unbiased estimator $T$ of $\theta$, with variance $V$, and multiply it by a constant $c$. The bias is $(c - 1)\theta$ and the variance is $c^2 V$, so
#
# $$\text{MSE}(c) = (1 - c)^2 \theta^2 + c^2 V .$$
#
# As $c$ drops below 1, bias² grows only to *second* order, while the variance falls to *first* order. So **a little shrinkage always helps**.
# Setting the derivative to zero says how much:
#
# $$c^* = \frac{\theta^2}{\theta^2 + V}.$$
#
# For normal samples $S/\sigma^2$ has the *chi-squared* distribution with mean $n - 1$ and variance $2(n - 1)$, so $T = S/(n - 1)$ is unbiased, with $V = 2\sigma^4/(n - 1)$. With $\theta = \sigma^2$
# the unknown cancels:
#
# $$c^* = \frac{n - 1}{n + 1}, \qquad c^* T = \frac{S}{n + 1}.$$

# %% [markdown]
# ## The same with bvlib

# %% alt="Bias squared and variance for three divisors. From n minus 1 to n plus 1 the variance shrinks by more than the bias squared grows, and the total falls from 312 to 208."
exact = {d: bv.variance_estimator_error(n, divisor=d, variance=truth)
         for d in (4, 5, 6)}
bv.plots.bars({f"S/{d}": e for d, e in exact.items()}, xlabel="MSE");

# %% [markdown]
# The exact MSEs are 312.5, 225 and 208.3, which your simulation should match within its errors. For an estimator with no formula, `estimator_error` runs the simulation.

# %%
bv.estimator_error(lambda x: x.var(axis=1, ddof=-1),  # ddof=-1 divides by n + 1
                   lambda rng, shape: rng.normal(0, 5, shape), truth=25, n=5, seed=SEED)

# %% [markdown]
# Unbiasedness still has its uses. If you will average many estimates, their variance washes out and their bias does not.

# %% [markdown]
# ## Explore
#
# Slide the divisor past 6. Where does the growing bias² undo the whole gain, so that you are no better off than with the unbiased estimate?

# %%
bv.explore.divisor(n=5, variance=25)

# %% [markdown]
# ## Shrinking a mean
#
# Try the same trick on a mean $\mu$. The sample mean is unbiased with $V = \sigma^2/n$, so
#
# $$c^* = \frac{\mu^2}{\mu^2 + \sigma^2/n}.$$
#
# This time the unknown does not cancel. To shrink by the best amount you must know $\mu$ already. Some $c < 1$ helps for each mean, but no one $c$ helps for all.
# Fix it in advance, and you are placing a bet.

# %% alt="MSE against the true mean. The sample mean's is level at 1. Shrinking by half gives a parabola that is lower for means near zero and higher beyond about 1.7 on either side."
mu, V = np.linspace(-4, 4, 161), 1
risk = {f"c = {c}": (1 - c) ** 2 * mu**2 + c**2 * V for c in (1, 0.8, 0.5)}
bv.plots.curves(mu, risk, xlabel="true mean μ", ylabel="MSE of c × mean", ylim=0);

# %% [markdown]
# Shrinking toward zero wins if the truth is near zero, and loses if it is far away. Ridge regression, in [lesson 7](07-dials.ipynb), makes this bet about coefficients.

# %% [markdown]
# ## James and Stein
#
# With *many* means to estimate, the data can tell you how good the bet is. Efron and Morris (1975) took 18 baseball players' first 45 at-bats of the 1970 season,
# and tried to predict each one's average for the rest of it.

# %%
hits = np.array([18, 17, 16, 15, 14, 14, 13, 12, 11, 11, 10, 10, 10, 10, 10, 9, 8, 7])
later = np.array([346, 298, 276, 222, 273, 270, 263, 210, 269,
                  230, 264, 256, 303, 264, 226, 285, 316, 200]) / 1000
early = hits / 45

# %% [markdown]
# Each early average $z_i$ is unbiased for that player's skill, with a binomial variance of about $V = \bar z(1 - \bar z)/45$. The $k$ averages differ partly by skill and partly by luck, and
# luck alone would give a sum of squares of $(k - 1)V$. The James-Stein estimator keeps only the share that luck does not explain.
# (It has $k - 3$ for $k - 1$ to make up for dividing by a random sum.)
#
# $$
# \hat\theta_i = \bar z + c\,(z_i - \bar z), \qquad c = 1 - \frac{(k - 3)\,V}{\sum_j (z_j - \bar z)^2}.
# $$

# %%
grand = early.mean()
luck = grand * (1 - grand) / 45
c = 1 - (len(early) - 3) * luck / ((early - grand) ** 2).sum()
shrunk = grand + c * (early - grand)
print(f"grand mean {grand:.3f}, c = {c:.3f}")
before, after = (early - later) ** 2, (shrunk - later) ** 2
print(f"total squared error: early {before.sum():.3f}, shrunk {after.sum():.3f}")
print(f"closer for {(after < before).sum()} of {len(early)} players")

# %% alt="Eighteen players in order of early average. The early averages fall steeply from 0.40 to 0.16. The shrunk ones are almost level near 0.265, and the later averages scatter around those."
players = np.arange(1, 19)
bv.plots.curves(players, {"first 45 at-bats": early, "James-Stein": shrunk},
                points=(players, later), points_label="rest of the season",
                xlabel="player, by early average", ylabel="batting average");

# %% [markdown]
# With $c = 0.212$, nearly four fifths of each player's lead or lag is put down to luck. Every estimate is now biased toward 0.265, and the total squared error falls from 0.075 to 0.021.
#
# That was no fluke. For $k \ge 4$ independent normal estimates with a known common variance, this estimator has a lower expected *total* squared error than the raw estimates,
# **whatever the true means are**. The promise is about the total. A truly exceptional player is dragged toward the crowd, and can be estimated worse.

# %% [markdown]
# ## Break an assumption
#
# The divisor $n + 1$ came from the normal distribution's $V$. In general $V$ depends on the *kurtosis* $\kappa = \mathbb E[(x - \mu)^4]/\sigma^4$, which measures the weight of the tails:
#
# $$
# V = \frac{\sigma^4}{n}\Big(\kappa - \frac{n - 3}{n - 1}\Big), \qquad
# \text{best divisor} = \frac{n - 1}{c^*} = (n - 1)\Big(1 + \frac{V}{\sigma^4}\Big).
# $$

# %% alt="MSE against the divisor for four distributions. The lowest point moves right as the tails get heavier: near 5 for uniform, 6 for normal, 8 for Laplace and 11 for exponential samples."
kurtosis = {"uniform": 1.8, "normal": 3, "Laplace": 6, "exponential": 9}
divisors = np.linspace(3, 16, 131)
mse = {name: np.array([bv.variance_estimator_error(n, d, truth, k).mse
                       for d in divisors]) for name, k in kurtosis.items()}
bv.plots.curves(divisors, mse, xlabel="divisor", ylabel="MSE", ylim=(0, 800))
for name, values in mse.items():
    print(f"best divisor for {name}: {divisors[values.argmin()]:.1f}")

# %% [markdown]
# For the heavy-tailed Laplace distribution the best divisor is 8.4, and for the skewed exponential 10.8. A noisier estimate deserves more shrinkage. A simulation agrees:

# %%
skewed = rng.exponential(np.sqrt(truth), (200_000, n))
for divisor in (4, 6, 10.8):
    report(f"S/{divisor:<4}", n * skewed.var(axis=1) / divisor, truth)

# %% [markdown]
# The divisor $n - 1$ is unbiased for every distribution with a finite variance. The *best* divisor depends on a distribution that you rarely know.

# %% [markdown]
# ## Takeaways
#
# - MSE = bias² + variance. Unbiased does not mean closest.
# - Shrinking an unbiased estimator a little lowers its MSE, and the noisier it is, the more you should shrink.
# - The best amount depends on unknowns. Many parallel problems let you estimate it.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** Estimator A has bias 0 and variance 10. Estimator B has bias 2 and variance 5. Which has the lower MSE?
#
# <details><summary>A, because it is unbiased</summary><b>No.</b> Its MSE is 10, all of it variance.</details>
# <details><summary>B, with an MSE of 7</summary><b>No.</b> The bias must be squared.</details>
# <details><summary>B, with an MSE of 9</summary><b>Yes.</b> Bias² plus variance is 2² + 5.</details>
#
# **2.** An unbiased estimator of $\theta = 3$ has variance 9. Which multiple of it has the lowest MSE?
#
# <details><summary>1</summary><b>No.</b> Its MSE is 9, and a little shrinkage always helps.</details>
# <details><summary>1/2</summary><b>Yes.</b> The best c is 9/(9 + 9), and it halves the MSE.</details>
# <details><summary>0</summary><b>No.</b> Its variance is zero, but its bias² is 9.</details>
#
# **3.** Why is there no noise term in this lesson's decomposition?
#
# <details><summary>The samples have no noise</summary><b>No.</b> They do: it causes the estimator's variance.</details>
# <details><summary>The target is a fixed number</summary><b>Yes.</b> The noise term came from aiming at a new noisy observation.</details>
# <details><summary>It is part of the bias</summary><b>No.</b> An unbiased estimator has no bias however noisy the samples, and still there is no noise term.</details>
#
# **4.** A thousand laboratories each estimate the same $\sigma^2$ from five normal measurements, and you will average their results. Which divisor should they use?
#
# <details><summary>4</summary><b>Yes.</b> Averaging divides the variance by a thousand and leaves the bias, so bias is now what counts.</details>
# <details><summary>6</summary><b>No.</b> That is best for one estimate. The average would settle a third too low.</details>
# <details><summary>It makes no difference</summary><b>No.</b> The variance averages away, but a shared bias does not.</details>
#
# **5.** For four or more independent normal estimates with a known common variance, what does the James-Stein estimator guarantee?
#
# <details><summary>A lower error for every player</summary><b>No.</b> An exceptional player can be estimated worse.</details>
# <details><summary>A lower total error in every season</summary><b>No.</b> The guarantee is about the expectation, not each sample.</details>
# <details><summary>A lower expected total error, whatever the true skills</summary><b>Yes.</b> That is the surprise: no assumption that the skills are alike is needed.</details>
#
# **Source.** B. Efron and C. Morris (1975), "Data analysis using Stein's estimator and its generalizations", *Journal of the American Statistical Association* 70.
#
# **Next:** the assignment [estimators](../exercises/estimators/estimators.ipynb), then [lesson 5](05-two-points.ipynb).
