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
# # 6. Bagging: averaging variance away
#
# The average fit $\bar f$ has all of a model's bias and none of its variance. We cannot have it, because it takes many training sets. Bagging is an attempt to
# fake it with one.
#
# **After this lesson you can**
#
# - bag a model by hand;
# - derive how much variance averaging removes, and what it leaves;
# - say which part of the error bagging, random forests and boosting each attack.
#
# Allow 45 minutes. The assignment is `bagging`.

# %%
from dataclasses import replace

import numpy as np
from sklearn.ensemble import (
    BaggingRegressor,
    GradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

import bvlib as bv

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A puzzle
#
# A *regression tree* *splits* the input range into pieces, one cut at a time, and predicts the mean of $y$ in each. Grown in full, it has a piece for every training point. We try one on two bumps,
# with 50 random inputs and $\sigma = 0.1$. The problem comes from scikit-learn's example on bagging.

# %%
def f(x):
    return np.exp(-x**2) + 1.5 * np.exp(-(x - 2) ** 2)

problem = bv.Problem(f, domain=(-5, 5), n=50, noise_sd=0.1)
tree = bv.decompose(DecisionTreeRegressor(), problem, rounds=1000, seed=SEED)
tree

# %% [markdown]
# Almost no bias, and a variance of about 0.015. An average of $B$ trees from independent training sets would have $1/B$ of that.
#
# **Predict.** We have only one training set, so we will grow 50 trees on random resamples of it and average those. What share of the variance will remain: a fiftieth, a tenth, or more than half?

# %% [markdown]
# ## The bootstrap
#
# A **bootstrap sample** is $n$ rows drawn from the $n$ you have, *with replacement*. Some rows come twice and some not at all. A given row is missed with probability
# $(1 - 1/n)^n \approx 1/e$, so a sample holds about 63% of the distinct rows.

# %%
def bootstrap(n):
    return rng.integers(n, size=n)

distinct = np.array([len(set(bootstrap(50))) / 50 for _ in range(2000)])
print(f"share of rows: {distinct.mean():.3f} ± {distinct.std() / np.sqrt(2000):.3f},",
      f"exactly {1 - (1 - 1 / 50) ** 50:.3f}")

# %% [markdown]
# **Bagging**, short for bootstrap aggregating, fits one *member* to each of $B$ bootstrap samples and averages their predictions.

# %%
x = np.linspace(-5, 5, 301)

def members(X, y, B):
    """A row of predictions for each of B trees."""
    samples = [bootstrap(len(y)) for _ in range(B)]
    trees = [DecisionTreeRegressor().fit(X[rows], y[rows]) for rows in samples]
    return np.array([tree.predict(x[:, None]) for tree in trees])

# %% alt="Two bumps with 50 noisy points. One tree is a jagged staircase through every point. The average of 50 trees is a smoother staircase that follows the noise less."
X, y = problem.sample(rng)
alone = DecisionTreeRegressor().fit(X, y).predict(x[:, None])
together = members(X, y, 50).mean(axis=0)
bv.plots.curves(x, {"truth": f(x), "one tree": alone, "50 bagged trees": together},
                points=(X, y), xlabel="x", ylabel="y");

# %% [markdown]
# The bagged curve is calmer, but it still bends toward the noisy points. All 50 trees saw the same noise.

# %% [markdown]
# ## The variance of an average
#
# Fix $x$. Each member's prediction $h_b$ is random twice over, through the training set and through its own resample. All have the same variance $\sigma_m^2$, and any two have the same
# correlation $\rho$. (Most books write plain $\sigma^2$ here; we keep that for the noise.) The variance of a sum adds up the covariances of all pairs of its terms.
# Here $B$ of those are variances, $\sigma_m^2$, and the other $B(B - 1)$ are $\rho\sigma_m^2$:
#
# $$
# \begin{aligned}
# \operatorname{Var}\Big(\frac1B \sum_b h_b\Big) &= \frac{B\sigma_m^2 + B(B - 1)\rho\sigma_m^2}{B^2} \\
# &= \underbrace{\rho\sigma_m^2}_{\text{floor}} + \frac{(1 - \rho)\sigma_m^2}{B}.
# \end{aligned}
# $$
#
# The second term is the luck of the resample, and averaging removes it. The first is the luck of the training set, which all members share. No $B$ touches it.
#
# The *mean* of the average is the mean of one member. So $B$ has no effect on bias, and more members never raise the expected squared error.

# %% [markdown]
# ## Measure it
#
# We need two nested loops, over training sets and over members. Two members are enough to measure $\sigma_m^2$ and $\rho$.

# %%
# Indexed [training set, member, x].
table = np.array([members(*problem.sample(rng), B=10) for _ in range(300)])
centred = table - table.mean(axis=0)
member_variance = np.mean(centred[:, :2] ** 2)
rho = np.mean(centred[:, 0] * centred[:, 1]) / member_variance
print(f"roughly: one member's variance is {member_variance:.3f}, and ρ is {rho:.1f}")

# %% [markdown]
# The formula then *predicts* the variance of every larger ensemble.

# %% alt="Variance against the number of members. The measured values lie on the predicted curve, which falls quickly and levels off at a floor, far above the curve for independent members."
B = np.arange(1, 11)
measured = np.array([table[:, :b].mean(axis=1).var(axis=0).mean() for b in B])
formula = rho * member_variance + (1 - rho) * member_variance / B
named = {"variance by the formula": formula, "if independent": member_variance / B}
bv.plots.curves(B, named, points=(B, measured), points_label="measured",
                xlabel="members B", ylabel="variance", ylim=0);

# %% [markdown]
# ## The same with bvlib
#
# A random forest that may use every input, or *feature*, at every split is just bagged trees. `ensemble_split` does our experiment with all the members, and adds standard errors.

# %%
split = bv.ensemble_split(RandomForestRegressor(10), problem, rounds=600, seed=SEED)
split

# %% [markdown]
# With $\rho$ near 0.4, the floor is about 0.008, which is **more than half** of the single tree's variance. Ten members get most of the way there.
#
# Notice that one member, at about 0.02, is worse than the tree we began with, since it sees fewer distinct rows. For the same reason its bias is higher. Bagging did not leave the bias alone:
# bias² rose from about 0.0001 to about 0.0004. That is a small price here.

# %% alt="The parts of the error along x for one tree and for ten bagged trees. Variance peaks on the steep flanks of the bumps, and is lower everywhere after bagging. Bias squared stays near zero, with a small rise at the highest peak."
left, right = bv.plots.panels(2, sharey=True)
tree.plot(left, title="one tree")
split.ensemble.plot(right, title="10 bagged trees");

# %% [markdown]
# On the flat ends, one tree's variance equals the noise, because it repeats one noisy $y$. On the steep flanks it also matters where the nearest input fell. Bagging lowers both. The new bias is
# largest at the tall peak, which averaging rounds off.

# %% [markdown]
# ## Explore
#
# At $\rho = 0.4$, which gains more: going from 10 members to 100, or halving $\rho$?

# %%
bv.explore.ensemble()

# %% [markdown]
# ## Random forests lower the floor
#
# To get under the floor, make the members disagree more. A **random forest** lets each split choose among only a few features, picked at random. That needs several features, so
# we move to Friedman's test function, with ten inputs of which five matter.

# %%
def friedman(X):
    a, b, c, d, e = X.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e

wide = bv.Problem(friedman, dims=10, n=100, noise_sd=1)
forests = {m: bv.ensemble_split(RandomForestRegressor(20, max_features=m), wide,
                                rounds=60, seed=SEED) for m in (10, 3, 1)}
for m, forest in forests.items():
    print(f"{m:2} features a split:  ρ {forest.rho:.3f} ± {forest.stderr.rho:.3f}",
          f"  floor {forest.floor:.2f} ± {forest.stderr.floor:.2f}")

# %% alt="Stacked bars for forests that try 10, 3 and 1 features at each split. With fewer features the variance is a little smaller and the bias squared much larger."
bv.plots.bars({f"{m} of 10 features": each.ensemble for m, each in forests.items()});

# %% [markdown]
# Fewer features mean less correlation and a lower floor. They also mean more bias, since a split must often make do with a useless feature. Here, with half of the features useless, the
# bias outweighs the gain. `max_features` is one more dial with a tradeoff of its own.

# %% [markdown]
# ## Boosting attacks bias
#
# **Boosting** also adds up trees, but it fits each one to the *residuals* of those before it. Its members are stiff: here they are stumps, with a single cut.

# %% alt="Error against the number of boosted stumps. Bias squared falls steeply toward zero while the variance stays low, so the total falls with it."
stumps = GradientBoostingRegressor(max_depth=1, learning_rate=0.3)
counts = [1, 2, 5, 10, 20, 50, 100]
boosted = bv.sweep(stumps, problem, "n_estimators", counts, rounds=60, seed=SEED)
boosted.plot(xlabel="stumps");

# %% [markdown]
# This is the mirror image of bagging. Bagging starts with low bias and removes variance. Boosting starts with low variance and removes bias. Carried far enough it fits the noise too, so
# the number of boosting rounds is a complexity dial, while the number of bagged members is only a matter of patience.

# %% [markdown]
# ## Break an assumption
#
# Bagging assumes an *unstable* model, one that a change of resample can push around. Let us bag a straight line, on a problem where it has plenty of error to lose.

# %%
stable = replace(problem, f=lambda x: np.sin(x / 2))
plain = bv.decompose(LinearRegression(), stable, rounds=200, seed=SEED)
ten_lines = BaggingRegressor(LinearRegression(), n_estimators=10)
bagged = bv.decompose(ten_lines, stable, rounds=200, seed=SEED)
for name, r in {"one line": plain, "10 bagged lines": bagged}.items():
    print(f"{name:16} bias² {r.bias2:.5f} ± {r.stderr.bias2:.5f}",
          f"  variance {r.variance:.4f} ± {r.stderr.variance:.4f}")

# %% [markdown]
# Nothing is gained. The average of lines fitted to resamples is very nearly the line fitted to the whole sample, so the floor is the variance we started with, and a finite $B$ adds a little on top.
# The bias, which is most of this model's error, is untouched.

# %% [markdown]
# ## Takeaways
#
# - Bagging averages fits to bootstrap samples. Its variance is $\rho\sigma_m^2 + (1 - \rho)\sigma_m^2/B$, which stops at a floor.
# - Resampling moves the bias a little; the number of members does not move it at all.
# - Random forests lower $\rho$, at some cost in bias. Boosting lowers bias, at some cost in variance.
# - Bag unstable models. A stable one has nothing to gain.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** Members have variance 8 and correlation 1/4. What is the variance of an average of six?
#
# <details><summary>4/3</summary><b>No.</b> That is 8/6, which holds only for independent members.</details>
# <details><summary>2</summary><b>No.</b> That is the floor, which takes infinitely many.</details>
# <details><summary>3</summary><b>Yes.</b> The floor is 2, and the rest is 6/6.</details>
#
# **2.** Why are bagged members correlated?
#
# <details><summary>They are resamples of the same training set</summary><b>Yes.</b> Its quirks are in all of them.</details>
# <details><summary>They estimate the same f</summary><b>No.</b> That gives them the same mean. Correlation is about deviations from the mean.</details>
# <details><summary>They use the same algorithm</summary><b>No.</b> Fitted to independent training sets, they would be independent.</details>
#
# **3.** You draw each member's $n$ rows *without* replacement. What does bagging a deterministic model then do?
#
# <details><summary>It works better, as no row is wasted</summary><b>No.</b> Every member gets the same rows, in another order.</details>
# <details><summary>Nothing</summary><b>Yes.</b> All members are the same fit, so ρ = 1.</details>
# <details><summary>It removes all the variance</summary><b>No.</b> It removes none, for the members never disagree.</details>
#
# **4.** A stump underfits badly. Which is likely to help most?
#
# <details><summary>Bagging a thousand stumps</summary><b>No.</b> The ensemble has the bias of one member.</details>
# <details><summary>Boosting stumps</summary><b>Yes.</b> Each one corrects what those before it left.</details>
# <details><summary>Ten times the data</summary><b>No.</b> That lowers variance, and one cut still cannot follow f.</details>
#
# **5.** You go from 100 bagged trees to 1,000. What happens to the expected squared error?
#
# <details><summary>It rises, as the model overfits</summary><b>No.</b> More members change neither the bias nor the floor.</details>
# <details><summary>The variance falls to a tenth</summary><b>No.</b> Only the removable part does, and little of that was left.</details>
# <details><summary>It falls very slightly</summary><b>Yes.</b> The last hundredth of the removable variance becomes a thousandth.</details>
#
# **Sources.** L. Breiman (1996), "Bagging predictors", *Machine Learning* 24. J. Friedman (1991), "Multivariate adaptive regression splines", *Annals of Statistics* 19.
#
# **Next:** the assignment [bagging](../exercises/bagging/bagging.ipynb), then [lesson 7](07-dials.ipynb).
