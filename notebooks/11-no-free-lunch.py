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
# # 11. No free lunch
#
# We have met many ways to trade bias for variance. Is there a best one, a learner that beats the others whatever the truth? This lesson proves by counting that there is not, and then asks what can be guaranteed.
#
# **After this lesson you can**
#
# - state the no-free-lunch theorem, and the assumption that it rests on;
# - explain why learning needs a bias, in the everyday sense;
# - contrast a worst-case bound with an average-case decomposition.
#
# Allow 40 minutes.

# %%
from itertools import product

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import bvlib as bv

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A puzzle
#
# There are ten inputs in a row, each with a label of 0 or 1, and no noise. We see the labels of six, and must predict the other four. Here are three learners.

# %%
seen, unseen = np.array([0, 1, 3, 5, 7, 9]), np.array([2, 4, 6, 8])

def copy_neighbour(labels):
    return labels[1:5]  # the seen input just to the left of each unseen one

def majority(labels):
    return np.full(4, labels.mean() > 0.5)

def contrary(labels):
    return 1 - copy_neighbour(labels)

learners = {"copy the neighbour": copy_neighbour, "majority": majority,
            "contradict the neighbour": contrary}

# %% [markdown]
# **Predict.** Averaged over all possible truths, which has the lowest error on the unseen inputs, and which the highest?

# %% [markdown]
# ## Count every target
#
# There are only $2^{10}$ possible truths, or *targets*, so we can try them all.

# %%
targets = np.array(list(product([0, 1], repeat=10)))
errors = {name: np.array([np.mean(learn(t[seen]) != t[unseen]) for t in targets])
          for name, learn in learners.items()}
for name, error in errors.items():
    print(f"{name:26} {error.mean()}")

# %% [markdown]
# All three are wrong exactly half of the time, like a coin. The reason takes one line. Pair each target with the one that differs from it only at a given unseen input. The learner sees the same data for both and gives the same prediction, so it is right for exactly one of the two.
#
# That is Wolpert's **no-free-lunch theorem**: averaged evenly over all targets, every learner has the same error off the training set. Whatever a learner gains on some targets it loses on others. That includes "try several models and pick one by cross-validation", which is one more learner.

# %% [markdown]
# ## Each model wins somewhere
#
# So a learner can only be good *for a kind of truth*. Its built-in preferences are called its **inductive bias**. Here are three models on three truths, each with five features and 100 points.

# %%
truths = {"a plane": lambda X: X.sum(axis=1),
          "a box": lambda X: 2.0 * (X[:, 0] > 0.5) * (X[:, 1] > 0.5),
          "a hill": lambda X: 4 * np.exp(-2 * ((X - 0.5) ** 2).sum(axis=1))}
models = {"linear": LinearRegression(), "tree": DecisionTreeRegressor(max_depth=2),
          "5-NN": KNeighborsRegressor(5)}
results = {}
for truth, f in truths.items():
    problem = bv.Problem(f, dims=5, n=100, noise_sd=0.3)
    results[truth] = {name: bv.decompose(model, problem, seed=SEED)
                      for name, model in models.items()}

# %% alt="Three panels of stacked bars. On a plane the linear model has the shortest bar, on a box the tree, and on a hill the nearest neighbours."
axes = bv.plots.panels(3, rows=3, height=1.8, sharex=True)
for ax, (truth, row) in zip(axes, results.items()):
    bv.plots.bars(row, ax, title=truth, xlim=(0, 0.55)).label_outer()

# %% [markdown]
# Each wins where its assumptions are true, and there it has the least bias². Choosing a model is a claim about the world.

# %% [markdown]
# ## A guarantee for every truth
#
# Something *can* be promised whatever the truth is: not that the test error will be small, but that it will be close to the training error. One assumption remains: the training points are independent draws from the same distribution as the test points. Suppose that a family of classifiers can label $n$ points in at most $m(n)$ ways. The **Vapnik-Chervonenkis bound**, in the form that *Learning From Data* gives,
# says that with probability at least $1 - \delta$ over the training set, every classifier in the family has
#
# $$\text{test error} \le \text{training error} + \sqrt{\frac{8}{n} \ln \frac{4\,m(2n)}{\delta}} .$$
#
# The *VC dimension* of the family is the largest number of points that it can label in all possible ways. Once $n$ passes it, $m(n)$ grows only like a power of $n$, and the square root goes to zero.
#
# Take thresholds on a line: "predict 1 to the right of $t$". They label $n$ points in $m(n) = n + 1$ ways. Let the truth be a threshold at one half with a fifth of the labels flipped, and pick the $t$ with the lowest training error.

# %%
def gap(n):
    """Test less training error, for the best threshold on a fresh training set."""
    x = np.sort(rng.random(n))
    y = (x > 0.5) ^ (rng.random(n) < 0.2)
    # For each place to cut: the ones to its left, and the zeros to its right.
    mistakes = np.r_[0, np.cumsum(y)] + np.r_[np.cumsum(~y[::-1])[::-1], 0]
    t = np.r_[0, (x[1:] + x[:-1]) / 2, 1][mistakes.argmin()]
    return 0.2 + 0.6 * abs(t - 0.5) - mistakes.min() / n

sizes = np.array([10, 30, 100, 300, 1000, 3000, 10_000])
gaps = np.array([[gap(n) for _ in range(400)] for n in sizes])
bound = np.sqrt(8 / sizes * np.log(4 * (2 * sizes + 1) / 0.05))

# %% alt="The VC bound and the measured gap against training size, on logarithmic axes. Both fall steadily, and the bound stays far above the 95th percentile of the measured gap."
measured = np.quantile(gaps, 0.95, axis=1)
named = {"VC bound, δ = 0.05": bound, "measured, 95th percentile": measured}
bv.plots.curves(sizes, named, xscale="log", yscale="log",
                xlabel="training size n", ylabel="test error less training error");

# %% [markdown]
# The bound is true, and has about the right slope, and it is about an order of magnitude too large. Below about 75 points it exceeds 1 and says nothing. That is the price of covering the **worst case**: every distribution, every classifier in the family, and all but the unluckiest samples.
#
# | | VC analysis | bias and variance |
# |---|---|---|
# | gives | an upper bound | an identity |
# | over training sets | nearly all of them | the average |
# | needs to know | the family, and that the draws are independent | the truth, the inputs and the algorithm |
# | can be computed in practice | yes, and is loose | only in part |
# | the cost of flexibility appears as | the square root | variance |
#
# Both say that flexibility must be paid for with data. Sharper bounds look at more than the family. **Margin bounds** depend on how confidently the training points are classified, and not on the number of parameters. **PAC-Bayes bounds** depend on how far training moved from a prior over classifiers; they have given
# guarantees below 1 even for some neural networks.

# %% [markdown]
# ## Explore
#
# The theorem gave every target the same weight. Now keep only those whose label changes at most a few times along the row. How many changes must you allow before copying the neighbour stops paying?

# %%
bv.explore.free_lunch(learners, seen, unseen)

# %% [markdown]
# ## Break an assumption
#
# Nearly all of those $2^{10}$ targets look like coin flips, and nobody expects to learn a coin flip. Real targets have structure. Suppose only that the label changes at most twice along the row.

# %%
smooth = (np.diff(targets) != 0).sum(axis=1) <= 2
for name, error in errors.items():
    print(f"{name:26} on the {smooth.sum()} smooth targets {error[smooth].mean():.3f},",
          f"on the others {error[~smooth].mean():.3f}")

# %% [markdown]
# Now there is a clear winner. It pays for its success with an error slightly above one half on all the other targets, which we are betting that we will never meet. The theorem does not say that learning is impossible. It says that learning without assumptions is.

# %% [markdown]
# ## The course on one page
#
# $$\mathbb E[(y - \hat f)^2] = \underbrace{(\bar f - f)^2}_{\text{bias}^2} + \underbrace{\mathbb E[(\hat f - \bar f)^2]}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}}$$
#
# | to lower | try | at the cost of |
# |---|---|---|
# | bias² | a more flexible model, a weaker penalty, boosting | usually more variance |
# | variance | a stiffer model, a stronger penalty, early stopping | usually more bias |
# | variance | bagging | computing, and a little bias |
# | the variance of a model of fixed size; the bias of k-NN or a fully grown tree | more data | collecting it |
# | both | a model that suits the truth | knowing something about it |
# | noise | new features, better measurement | collecting them |

# %% [markdown]
# ## Exam traps
#
# | often said | true | lesson |
# |---|---|---|
# | Bias² is $(\bar f - y)^2$, and then you add $\sigma^2$ | It is measured against $f$. Against $y$ it already holds the noise | 2 |
# | A line underestimates an arch at its edges | It overestimates there, and underestimates the middle | 1 |
# | A degree 15 fit to 30 random points has a variance of so much | It is infinite; the printed figure depends on the seed | 3 |
# | Degree 15 on 30 points has about zero training error | It has about $\sigma^2(1 - p/n)$, nearly half of the noise | 3 |
# | A high degree always explodes | Not with enough evenly spaced points | 3 |
# | Complexity always lowers bias, and the two cannot fall together | That is usual along one dial, and no law | 3, 5 |
# | Unbiased is best | A little shrinkage lowers the MSE | 4 |
# | The average fit is the best fit in the family | It depends on the training size too | 5 |
# | Bagging leaves bias alone and divides variance by $B$ | Bias moves a little, and variance stops at a floor | 6 |
# | More data never changes bias | It does for k-NN and fully grown trees | 5, 7 |
# | Spread across folds is the model's variance | It is mostly the luck of the test rows | 8 |
# | The Bayes error is $\sigma^2$ under another name | It is a floor, but 0-1 loss has no such sum | 9 |
# | More parameters always mean more variance | Not past the interpolation threshold | 10 |

# %% [markdown]
# ## Takeaways
#
# - Averaged evenly over all targets, no learner beats another on unseen inputs.
# - A model succeeds when its inductive bias matches the truth.
# - The VC bound holds for every truth and is loose. The decomposition is exact and needs the truth.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** There are 8 inputs with binary labels, and you have seen 5 of the labels. How many targets agree with your data?
#
# <details><summary>3</summary><b>No.</b> That is the number of unseen inputs, and each can go two ways.</details>
# <details><summary>8</summary><b>Yes.</b> The three unseen labels are free, which gives 2³.</details>
# <details><summary>256</summary><b>No.</b> That counts all targets, also those that contradict the data.</details>
#
# **2.** What does the no-free-lunch theorem say about a random forest and a coin flip on your next real data set?
#
# <details><summary>They will do equally well</summary><b>No.</b> It is about the average over all targets, and real ones are not drawn evenly from those.</details>
# <details><summary>Nothing, without an assumption about the target</summary><b>Yes.</b> If the forest wins, that shows that its assumptions fit.</details>
# <details><summary>The forest will win</summary><b>No.</b> That is likely, but it is a claim about the world.</details>
#
# **3.** A learner's error on unseen inputs is 1/4 on a third of all targets. What is it on the rest, on average?
#
# <details><summary>1/2</summary><b>No.</b> Then its overall average would be below one half.</details>
# <details><summary>5/8</summary><b>Yes.</b> A third of 1/4 and two thirds of 5/8 make one half.</details>
# <details><summary>3/4</summary><b>No.</b> That would be right if the two groups were of equal size.</details>
#
# **4.** The VC bound on your model's error comes to 3. What follows?
#
# <details><summary>The model is bad</summary><b>No.</b> The bound is only an upper limit.</details>
# <details><summary>The bound is false here</summary><b>No.</b> An error rate is at most 1, so it is certainly true.</details>
# <details><summary>Nothing useful</summary><b>Yes.</b> Measure the error on held-out data.</details>
#
# **5.** You have four times as much data. Roughly what happens to the square root in the VC bound?
#
# <details><summary>It halves</summary><b>Yes.</b> It goes as one over the square root of n, but for a logarithm.</details>
# <details><summary>It falls to a quarter</summary><b>No.</b> That is how the variance of least squares behaves.</details>
# <details><summary>It stays, as the family is the same</summary><b>No.</b> The family fixes m, but n is in the denominator.</details>
#
# **Sources.** D. Wolpert (1996), "The lack of a priori distinctions between learning algorithms". Y. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin (2012), *Learning From Data*, chapter 2. P. Bartlett (1998), "The sample complexity of pattern classification with neural networks". G. Dziugaite and D. Roy (2017), "Computing nonvacuous generalization bounds".
