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
# # 3. Polynomials and the U-curve
#
# One family of models, with one dial. Turning it trades bias for variance, and for least squares we can
# say exactly how much of each.
#
# **After this lesson you can**
#
# - compute the bias and variance of a least-squares fit without simulation;
# - explain the U-shaped test error, and why training error cannot find its bottom;
# - tell statistical trouble from numerical trouble, and recognise a variance that does not exist.
#
# Allow 45 minutes. The assignment is `polynomials`.

# %%
from dataclasses import replace

import numpy as np

import bvlib as bv

SEED = 0

# %% [markdown]
# ## A puzzle
#
# The truth is $f(x) = \sin 2\pi x$ on $[0, 1]$, and $\sigma = 0.3$. We start with 20 evenly spaced inputs, so that
# only the noise changes from one training set to the next.

# %%
def f(x):
    return np.sin(2 * np.pi * x)

sigma = 0.3
x = np.linspace(0, 1, 201)
small = bv.Problem(f, n=20, noise_sd=sigma, design="grid", test_points=x)

# %% alt="Fits to a sine wave from 20 points. Degree 1 is a tight bundle of lines that misses the wave. Degree 4 follows it. Degree 15 scatters, and swings off the plot near both ends."
fits = {f"degree {d}": bv.refit(bv.Polynomial(d), small, 2000, seed=SEED)
        for d in (1, 4, 15)}
bv.plots.fits(x, fits, f(x), ylim=(-2.2, 2.2));

# %% [markdown]
# Degree 1 underfits. Degree 15 overfits, worst of all near the ends, though its average is almost perfect.
#
# **Predict.** We now move to 30 points. Which degree from 1 to 15 will have the lowest test error? And will
# the training error of degree 15 be about zero, about half of $\sigma^2$, or about $\sigma^2$?

# %% [markdown]
# ## Least squares is linear in y
#
# A polynomial of degree $d$ has $p = d + 1$ coefficients. Let $\phi(x)$ hold $p$ *basis polynomials* at $x$, such as
# $1, x, \dots, x^d$, and let
# the $n \times p$ matrix $\Phi$ hold them at the training inputs. The fit is
#
# $$\hat f(x) = \phi(x)^\top (\Phi^\top \Phi)^{-1} \Phi^\top y = \sum_{i=1}^n w_i(x)\, y_i .$$
#
# Every prediction is a weighted sum of the observations, and **the weights depend on the inputs only**. With the
# inputs fixed, and $y_i = f(x_i) + \varepsilon_i$ with independent noise,
#
# $$\bar f(x) = \sum_i w_i(x) f(x_i), \qquad \text{variance}(x) = \sigma^2 \sum_i w_i(x)^2 .$$
#
# So the average fit is the fit to noise-free data, and the variance does not depend on $f$ at all.

# %% [markdown]
# ## By hand
#
# The pseudo-inverse `pinv` computes $(\Phi^\top \Phi)^{-1} \Phi^\top$. We use Legendre polynomials for $\phi$, for a reason
# that comes below.

# %%
def basis(x, degree):
    return np.polynomial.legendre.legvander(2 * x - 1, degree)

def weights(x_test, x_train, degree):
    """A row for each test input, a column for each observation."""
    return basis(x_test, degree) @ np.linalg.pinv(basis(x_train, degree))

# %%
x_train, x_test = np.linspace(0, 1, 30), (np.arange(4000) + 0.5) / 4000
W = weights(x_test, x_train, 3)
bias2 = np.mean((W @ f(x_train) - f(x_test)) ** 2)
variance = sigma**2 * np.mean((W**2).sum(axis=1))
print(f"degree 3: bias² {bias2:.6f}, variance {variance:.6f}")

# %% [markdown]
# There is no ± because nothing was simulated.

# %% [markdown]
# ## The sweep
#
# `bvlib` does the same for every degree.

# %%
problem = bv.Problem(f, n=30, noise_sd=sigma, design="grid")
curve = bv.sweep(bv.Polynomial(), problem, "degree", range(1, 16))
curve

# %% alt="Error against degree for 30 points. Bias squared drops to almost nothing at degree 3. Variance climbs steadily. The total is a U with a flat bottom from degree 3 to 5."
curve.plot();

# %% [markdown]
# This is the **U-curve**. On the left, a higher degree removes much more bias² than it adds variance. On the right
# there is no bias left to remove, and each degree only adds variance. Degree 3 wins with a total of 0.1058,
# and degree 5 is a hair behind at 0.1060. The best model is *not* the one without bias.
#
# Look at degrees 1 and 2. The wave is antisymmetric about its middle, so a quadratic term has nothing to
# offer: bias² stays at 0.199 and the variance rises. Flexibility helps only if it is the right kind. Given the
# right kind, both parts can fall together. Here is a model with a single coefficient, $a \sin 2\pi x$.

# %%
W_sine = f(x_test)[:, None] @ np.linalg.pinv(f(x_train)[:, None])
sine_bias2 = np.mean((W_sine @ f(x_train) - f(x_test)) ** 2)
sine_variance = sigma**2 * np.mean((W_sine**2).sum(axis=1))
print(f"a·sin(2πx): bias² {sine_bias2:.6f}, variance {sine_variance:.6f}")

# %% [markdown]
# It has no bias, and less variance than even the line. The tradeoff holds along a dial. It is not a law that binds
# all models, and knowing something about $f$ is how you escape it.

# %% [markdown]
# ## Each coefficient costs σ²/n
#
# At the training inputs the weights form the *hat matrix* $H = \Phi(\Phi^\top\Phi)^{-1}\Phi^\top$. It takes $y$ to the
# fitted values. Fitting those again changes nothing, so $H^2 = H$, and $H^\top = H$: it is a *projection*. The
# diagonal of a projection adds up to the number of dimensions that it keeps, written $\operatorname{tr} H = p$. The variance, averaged over those inputs, is
#
# $$\frac{\sigma^2}{n} \sum_{i,j} H_{ij}^2 = \frac{\sigma^2}{n} \operatorname{tr}(H H^\top) = \frac{\sigma^2 p}{n}.$$

# %%
H = weights(x_train, x_train, 15)
print(f"from H: {sigma**2 * np.mean((H**2).sum(axis=1)):.4f}")
print(f"σ²p/n:  {sigma**2 * 16 / 30:.4f}")

# %% [markdown]
# The table above gave 0.057 for degree 15, not 0.048. It averages over the whole interval, and a high degree
# swings more *between* the outer inputs than at them.

# %% [markdown]
# ## Why training error cannot select
#
# The residuals are $(I - H)y = (I - H)f + (I - H)\varepsilon$. The first part is the bias. In the second, $I - H$ projects
# onto the other $n - p$ dimensions, so by the same step its expected squared length is $\sigma^2(n - p)$. So, with bias² averaged over the
# training inputs, and the test error taken on fresh noise at those same inputs,
#
# $$
# \begin{aligned}
# \mathbb E[\text{training error}] &= \text{bias}^2 + \sigma^2 - \sigma^2 p/n, \\
# \mathbb E[\text{test error}] &= \text{bias}^2 + \sigma^2 + \sigma^2 p/n.
# \end{aligned}
# $$
#
# The variance enters the training error **with the wrong sign**. The gap, $2\sigma^2 p/n$, is the cross term that
# refused to vanish at the end of lesson 2.

# %% alt="Expected training and test error against degree. They start together. Past degree 3 the test error rises and the training error falls by the same amount, on either side of the noise level."
degrees = np.arange(1, 16)
misfit = np.array([np.mean((weights(x_train, x_train, d) @ f(x_train) - f(x_train))**2)
                   for d in degrees])
cost = sigma**2 * (degrees + 1) / 30
training, test = misfit + sigma**2 - cost, misfit + sigma**2 + cost
named = {"test error": test, "training error": training, "noise": sigma**2}
bv.plots.curves(degrees, named, xlabel="degree", ylabel="expected error", ylim=0);

# %% [markdown]
# Training error always votes for the highest degree. But it is not near zero at degree 15: it is
# $\sigma^2(1 - 16/30) = 0.042$, about half of $\sigma^2$. A model can overfit without coming close to its training points.

# %% [markdown]
# ## More data rescues a flexible model
#
# If variance goes as $p/n$, then "too complex" can only mean too complex *for this much data*.

# %% alt="Error of degree 15 against the number of points, on logarithmic axes. The variance plunges between 20 and 30 points and then falls as one over n, while the total settles on the noise level."
rescue = bv.sweep(bv.Polynomial(15), problem, "n", [20, 25, 30, 50, 100, 300, 1000])
rescue.plot(yscale="log", ylim=(0.001, 2));

# %% [markdown]
# With 100 points, degree 15 beats the best that any degree could do with 30. (Its bias² is too small to appear
# on the plot.) Even degree 20 is harmless when there are enough evenly spaced points.

# %%
twenty = bv.sweep(bv.Polynomial(20), problem, "n", [30, 100])
twenty

# %% [markdown]
# Its variance is 1.8 on 30 points, but only 0.018 on 100, beside noise of 0.09.

# %% [markdown]
# ## Explore
#
# With $\sigma = 0.3$ and 30 points the best degree was 3. Does it move up or down with less noise? With more points?
# Predict, then look. The bars are on a logarithmic scale.

# %%
bv.explore.polynomials(problem)

# %% [markdown]
# ## Conditioning
#
# Even with plenty of evenly spaced points, a high degree can go wrong for a different reason: arithmetic. On $[0, 1]$ the powers
# $x^{19}$ and $x^{20}$ are nearly the same curve, so the matrix of powers is nearly singular. Its *condition number*
# says by how much rounding errors can be magnified, and a float has only about 16 digits to lose.

# %%
many = np.linspace(0, 1, 100)
powers, legendre = np.vander(many, 21), basis(many, 20)
print(f"condition number: powers {np.linalg.cond(powers):.0e},",
      f"Legendre {np.linalg.cond(legendre):.0f}")

# %% [markdown]
# Both matrices describe the same polynomials, so in exact arithmetic they give the same fit. With powers there are
# almost no digits left, and forming $\Phi^\top\Phi$ squares the condition number. Legendre polynomials are *orthogonal*
# on the interval (the product of any two averages to zero), so each column brings something new. `bv.Polynomial` goes one step further, and builds a basis that is
# orthogonal on the training inputs themselves.

# %% [markdown]
# ## Break an assumption
#
# We fixed the inputs. Now draw the 20 inputs at random, as most textbooks do, and estimate the variance of degree 15 from
# 200 rounds. To be careful, do it five times.

# %%
scattered = replace(small, design="random")
tables = [bv.refit(bv.Polynomial(15), scattered, 200, SEED + run) for run in range(5)]
estimates = [table.var(axis=0).mean() for table in tables]
print(*(f"{estimate:.0e}" for estimate in estimates), sep="   ")

# %% [markdown]
# The estimates are huge, and they disagree by orders of magnitude. More rounds would make them larger still, because
# **the true variance is infinite**. Here is why, in outline. All $n$ inputs fall within some stretch of width $h$ with
# probability of order $h^{n-1}$. A polynomial of degree $d$ that fits noise on such a stretch is of size $h^{-d}$ away from it,
# so its square is of size $h^{-2d}$. Each halving of $h$ therefore adds a term of order
#
# $$h^{n-1} \cdot h^{-2d}$$
#
# to the variance, and those terms do not shrink when $n \le 2d + 1$. For degree 15 that covers both 20 and 30 points.
# `bvlib` knows this, and it also flags a mean that exists but rests on a few rare disasters.

# %%
at_random = replace(problem, design="random")
wild = bv.sweep(bv.Polynomial(), at_random, "degree", [1, 3, 5, 9, 15], seed=SEED)
wild

# %% [markdown]
# When the mean is infinite or unreliable, report a quantile, such as the median error in this table, or fix the inputs. Random
# inputs cost something even at degree 3, whose variance rises from 0.011 to about 0.017.

# %% [markdown]
# ## Takeaways
#
# - Least squares is a weighted sum of the $y_i$. With fixed inputs its bias and variance are exact linear algebra.
# - At the training inputs each coefficient adds $\sigma^2/n$ to the test error, and takes as much off the training error.
# - The best degree depends on $n$ and $\sigma$, and it usually keeps some bias.
# - With few random inputs a high degree has infinite variance, and any printed estimate of it is an accident of the seed.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** A cubic is fitted to 40 fixed inputs with $\sigma = 2$. What is its variance, averaged over those inputs?
#
# <details><summary>3/10</summary><b>No.</b> A cubic has four coefficients, not three.</details>
# <details><summary>4/10</summary><b>Yes.</b> It is σ²p/n = 4 × 4/40.</details>
# <details><summary>2/10</summary><b>No.</b> That uses σ where σ² belongs.</details>
#
# **2.** The inputs stay fixed and the noise stays the same, but $f$ is replaced by $10f$. What happens to a least-squares fit?
#
# <details><summary>Bias² is 100 times larger; the variance is unchanged</summary><b>Yes.</b> The variance is σ² times the sum of squared weights, and f appears in neither.</details>
# <details><summary>Both are 100 times larger</summary><b>No.</b> That would need the noise to be scaled too.</details>
# <details><summary>Neither changes</summary><b>No.</b> The average fit and f both scale by 10, and so does the gap between them.</details>
#
# **3.** An unbiased least-squares model has 10 coefficients, 20 points and $\sigma = 1$. What are its expected training and test errors at those inputs?
#
# <details><summary>0 and 2</summary><b>No.</b> That takes as many coefficients as points.</details>
# <details><summary>1/2 and 3/2</summary><b>Yes.</b> They are σ²(1 − p/n) and σ²(1 + p/n).</details>
# <details><summary>1 and 3/2</summary><b>No.</b> The fit absorbs some noise, so the training error is below σ².</details>
#
# **4.** You get ten times as much data. What usually happens to the best degree?
#
# <details><summary>It rises</summary><b>Yes.</b> Each coefficient now costs a tenth as much variance, so smaller gains in bias² are worth buying.</details>
# <details><summary>It falls</summary><b>No.</b> Fewer coefficients save variance, which has just become cheap.</details>
# <details><summary>It stays: it is a property of f</summary><b>No.</b> It balances bias against σ²p/n, so it depends on n too.</details>
#
# **5.** Three runs of a simulation give variances of 1e10, 1e13 and 1e11. What should you report?
#
# <details><summary>Their mean</summary><b>No.</b> It is about the largest run divided by three, and the next run may dwarf it.</details>
# <details><summary>The result of a much longer run</summary><b>No.</b> If the variance is infinite, a longer run just finds a worse disaster.</details>
# <details><summary>That the mean cannot be trusted, and a median error</summary><b>Yes.</b> Quantiles exist even when the variance does not.</details>
#
# **Next:** the assignment [polynomials](../exercises/polynomials/polynomials.ipynb), then [lesson 4](04-estimators.ipynb).
