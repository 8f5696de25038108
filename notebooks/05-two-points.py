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
# # 5. Learning from two points
#
# A line can do everything a constant can, and more. This lesson is about a problem on which the constant wins easily, with no noise in the data at all.
# The example is from Abu-Mostafa, Magdon-Ismail and Lin's *Learning From Data*.
#
# **After this lesson you can**
#
# - find a bias and a variance with pencil and paper, and by quadrature;
# - explain variance that comes from the inputs alone;
# - tell the average fit from the best fit, and match a model to the amount of data.
#
# Allow 40 minutes. The assignment is `two_points`.

# %%
from dataclasses import replace

import numpy as np

import bvlib as bv

SEED = 0

# %% [markdown]
# ## A puzzle
#
# The truth is $f(x) = \sin \pi x$ on $[-1, 1]$. You get $N = 2$ inputs, drawn uniformly, with their exact values of $f$. (We follow that book in writing $N$ for the training size.)
# Choose between two families, each fitted by least squares:
#
# - $H_0$, the constants $h(x) = b$;
# - $H_1$, the lines $h(x) = ax + b$.

# %%
def f(x):
    return np.sin(np.pi * x)

H0, H1 = bv.Polynomial(degree=0), bv.Polynomial(degree=1)
problem = bv.Problem(f, domain=(-1, 1), n=2)

# %% [markdown]
# If you could see all of $f$, the line would be the better approximation.

# %% alt="One period of a sine wave with its best constant, which is zero, and its best line, which rises through the origin and follows the middle of the wave."
x = np.linspace(-1, 1, 201)
bv.plots.curves(x, {"truth": f(x), "best constant": 0, "best line": 3 / np.pi * x},
                xlabel="x", ylabel="y");

# %% [markdown]
# **Predict.** From two points, which family has the lower expected squared error? If you say the constant, how many points does the line need to catch up?

# %% [markdown]
# ## H0 by hand
#
# The best constant for two points is their mean, $b = (f(x_1) + f(x_2))/2$. For uniform $x$, the value $f(x)$ has mean 0, by symmetry, and
#
# $$\mathbb E[f(x)^2] = \frac12 \int_{-1}^{1} \sin^2 \pi x \, dx = \frac12 .$$
#
# So the average fit is $\bar f = 0$, and bias², averaged over $x$, is $\mathbb E[f(x)^2] = 1/2$. The fit is a mean of $N$ independent values that each have variance $1/2$, so
#
# $$\text{bias}^2 = \frac12, \qquad \text{variance} = \frac{1}{2N}.$$
#
# At $N = 2$ the expected error is $0.5 + 0.25 = 0.75$. There is no noise, and yet there is variance. It comes from *where the inputs happened to fall*.

# %% [markdown]
# ## H1 by quadrature
#
# The line goes through both points:
#
# $$a = \frac{f(x_2) - f(x_1)}{x_2 - x_1}, \qquad b = f(x_1) - a x_1 .$$
#
# The average line is $\bar a x + \bar b$. We average over the test input as well as the training set. A uniform $x$ has
# $\mathbb E[x] = 0$, which removes the cross term, and $\mathbb E[x^2] = 1/3$, so
#
# $$\text{variance} = \mathbb E\big[((a - \bar a)x + (b - \bar b))^2\big] = \tfrac13 \operatorname{Var}(a) + \operatorname{Var}(b).$$
#
# These are integrals over $(x_1, x_2)$ with no tidy answer, but two dimensions are few enough for **quadrature**: a weighted sum over well-chosen points.
# Gauss-Legendre quadrature is extremely accurate for smooth functions. We give the two axes different nodes, so that $x_1$ never equals $x_2$.

# %%
def uniform_rule(nodes):
    """Points in [-1, 1], and weights that sum to 1."""
    points, weights = np.polynomial.legendre.leggauss(nodes)
    return points, weights / 2

(x1, w1), (x2, w2) = uniform_rule(30), uniform_rule(32)
x1, x2, w = x1[:, None], x2[None, :], np.outer(w1, w2)

def E(values):
    """The expectation over training sets."""
    return (w * values).sum()

# %%
a = (f(x2) - f(x1)) / (x2 - x1)
b = f(x1) - a * x1
variance = E((a - E(a)) ** 2) / 3 + E((b - E(b)) ** 2)

t, wt = uniform_rule(30)
bias2 = wt @ (E(a) * t + E(b) - f(t)) ** 2
print(f"mean slope {E(a):.6f}, bias² {bias2:.6f}, variance {variance:.6f}")

# %% [markdown]
# Try 40 and 42 nodes, and none of those digits moves. The line has bias² 0.2067 and variance 1.6763. (The textbook prints 0.21 and 1.69, which is close, but not exact.)

# %% [markdown]
# ## The same with bvlib

# %% alt="Stacked bars for two points. The constant has more bias squared and a total of 0.75. The line has less bias squared but a huge variance, and a total of 1.88."
models = {"H0: constant": H0, "H1: line": H1}
results = {name: bv.decompose(model, problem) for name, model in models.items()}
bv.plots.bars(results);

# %% [markdown]
# The constant wins, 0.75 to 1.88. The fits show why.

# %% alt="Thirty fits from two points each. The constants stay within the range of the wave. The lines point in all directions, many steeply, though their average is a gentle rising line."
shown = replace(problem, test_points=x)
fits = {name: bv.refit(model, shown, 5000, seed=SEED) for name, model in models.items()}
bv.plots.fits(x, fits, f(x), ylim=(-2.5, 2.5));

# %% [markdown]
# Two nearby points give the wave's *local* slope, which can be as steep as $\pm\pi$, and the line carries it across the whole interval. The average line is
# decent, but you never get the average line. You get one of these.

# %% [markdown]
# ## Where the winner flips

# %%
sizes = [2, 3, 4, 5]
constant, line = bv.sweep(H0, problem, "n", sizes), bv.sweep(H1, problem, "n", sizes)
line

# %% alt="Expected error against N. The constant falls slowly from 0.75 to 0.6. The line falls fast from 1.88 and crosses below the constant between 3 and 4 points."
totals = {"H0: constant": constant.column("total"), "H1: line": line.column("total")}
bv.plots.curves(sizes, totals, xlabel="training size N", ylabel="test error", ylim=0);

# %% [markdown]
# The line first wins at $N = 4$. At $N = 5$ it leads by 0.41 to 0.60. The truth has not changed, and neither have the two families.
# **Match the model to the data you have, not to the complexity of the truth.**

# %% [markdown]
# ## Explore
#
# Watch the two bundles tighten as $N$ grows. What error is each family heading for? Which part of the error is that?

# %%
bv.explore.two_points(problem)

# %% [markdown]
# ## The average fit is not the best fit
#
# The best line minimises $\mathbb E[(ax - f(x))^2]$, which gives the slope $\mathbb E[x f(x)] / \mathbb E[x^2] = 3/\pi$.

# %%
best_slope = (wt @ (t * f(t))) / (wt @ t**2)
best_error = wt @ (best_slope * t - f(t)) ** 2
print(f"best line:    slope {best_slope:.3f}, error {best_error:.4f}")
print(f"average line: slope {E(a):.3f}, error {bias2:.4f}")

# %% [markdown]
# The average of two-point lines has slope 0.776, and the best line has 0.955. Bias belongs to the whole procedure, training size included, and not just to the family.
# That is why the bias² column in the table above changes slightly with $N$. It can never go below the best line's error, 0.196, and it approaches that for large $N$, though not steadily.

# %% [markdown]
# ## A line through the origin
#
# A third family is $h(x) = ax$. It has one coefficient, like the constant, but one that suits an odd function. Least squares gives
#
# $$a = \frac{x_1 f(x_1) + x_2 f(x_2)}{x_1^2 + x_2^2}.$$

# %%
origin = bv.decompose(bv.Polynomial(degree=1, lowest=1), problem)
origin

# %% [markdown]
# Bias² is 0.271 and the variance 0.237, so it beats the constant on *both*. Counting coefficients does not tell you the variance, as the next model shows even more clearly.

# %% [markdown]
# ## Break an assumption
#
# The decomposition assumes that the expectations exist. Take $h(x) = ax^2$, again with one coefficient:
#
# $$a = \frac{x_1^2 f(x_1) + x_2^2 f(x_2)}{x_1^4 + x_2^4}.$$
#
# Its mean is 0 by symmetry, so bias² is $1/2$. For the variance, $\mathbb E[a^2]\,\mathbb E[x^4] = \mathbb E[a^2]/5$, we try finer and finer quadrature.

# %%
def parabola_variance(nodes):
    x1, w1 = uniform_rule(nodes)
    x1, x2 = x1[:, None], x1[None, :]
    a = (x1**2 * f(x1) + x2**2 * f(x2)) / (x1**4 + x2**4)
    return w1 @ a**2 @ w1 / 5

refined = {nodes: parabola_variance(nodes) for nodes in (16, 64, 256, 1024)}
print(*(f"{nodes} nodes: {value:.1f}" for nodes, value in refined.items()), sep="   ")

# %% [markdown]
# It never settles: each refinement adds the same amount. When both inputs are within $r$ of zero, which has probability $r^2$, the coefficient is of size $1/r$. So every halving
# of $r$ adds as much to $\mathbb E[a^2]$ as the one before, and the variance is infinite.
#
# The line is only one step from the same fate. Its slope stayed below $\pi$ because close inputs had close values. Add a little noise, and the slope gains a term
# $(\varepsilon_2 - \varepsilon_1)/(x_2 - x_1)$, whose numerator does not shrink with its denominator.

# %%
noisy = replace(problem, noise_sd=0.1)
noisy_line = bv.decompose(H1, noisy, seed=SEED)
noisy_line

# %% [markdown]
# Any noise at all makes the line's expected error infinite, though a typical fit is about as good as before. The constant hardly notices: its error goes from 0.75 to
# $0.75 + \sigma^2/2 + \sigma^2 = 0.765$.

# %% [markdown]
# ## Takeaways
#
# - Variance needs no noise: random inputs are enough.
# - The family that approximates better may learn worse. Which one wins depends on $N$.
# - The average fit is not the best fit in the family, and it can change with $N$.
# - A figure that keeps growing as you refine the computation may be infinite.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** What is the expected error of the constant with $N = 10$ noise-free points?
#
# <details><summary>1/20</summary><b>No.</b> That is the variance alone.</details>
# <details><summary>11/20</summary><b>Yes.</b> Bias² is 1/2 and the variance is 1/20.</details>
# <details><summary>3/5</summary><b>No.</b> The variance is 1/(2N), not 1/N.</details>
#
# **2.** The data have no noise. What changes from one fit to the next?
#
# <details><summary>The inputs</summary><b>Yes.</b> Different inputs show different parts of f, and the model cannot fit all of it.</details>
# <details><summary>The true f</summary><b>No.</b> It is the same every time. With fixed inputs too, the line would have bias and no variance.</details>
# <details><summary>Rounding error</summary><b>No.</b> It is there, but some fifteen digits further down.</details>
#
# **3.** The line through two points has zero training error. What does that say about its test error?
#
# <details><summary>It is zero, as there is no noise</summary><b>No.</b> The line is right at two inputs and wrong almost everywhere else.</details>
# <details><summary>It is all bias</summary><b>No.</b> Most of it is variance.</details>
# <details><summary>Nothing</summary><b>Yes.</b> A line passes through any two points, whatever f is.</details>
#
# **4.** Suppose the truth were $f(x) = 2x + 1$, still without noise. Which family wins at $N = 2$?
#
# <details><summary>The constant, as two points are too few for a line</summary><b>No.</b> They are too few only when the points can mislead.</details>
# <details><summary>The line, with no error at all</summary><b>Yes.</b> Any two points give back f exactly, so bias and variance are both zero.</details>
# <details><summary>They tie</summary><b>No.</b> The constant cannot follow a slope.</details>
#
# **5.** A procedure always returns a line. How low can its bias² be?
#
# <details><summary>No lower than the best line's error</summary><b>Yes.</b> The average of lines is a line, and no line beats the best one.</details>
# <details><summary>Zero, with enough data</summary><b>No.</b> With much data the average approaches the best line, which still misses the wave.</details>
# <details><summary>Below the best line's error, if its variance is high</summary><b>No.</b> Variance does not enter bias², which depends only on the average fit.</details>
#
# **Source.** Y. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin (2012), *Learning From Data*, section 2.3.
#
# **Next:** the assignment [two_points](../exercises/two_points/two_points.ipynb), then [lesson 6](06-bagging.ipynb).
