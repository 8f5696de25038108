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
# # Assignment: classification
#
# After lesson 9. About 90 minutes, for 20 points.
#
# **How it works.** Each task asks for one function. Replace `raise NotImplementedError()` with your code, run the
# cell, then run the `check` cell below it. A check tries your function on practice inputs, and tells you what went wrong
# if it can. Grading runs the same checks on fresh inputs.
#
# - Keep the function's name and the order of its arguments. Lists and arrays are both fine to return.
# - Tasks are independent. None needs an earlier answer, so if you are stuck, go on.
# - Do the computing yourself: a function that calls `bvlib` to get its answer earns nothing. You may add cells, and use `bvlib` in them to compare.
# - To see what a function returns, call it on practice inputs in a cell of your own: `name(*practice_inputs("name"))`.
# - Hand in this notebook alone.
#
# There are two classes, 0 and 1. The flat array `f` holds the true probability of class 1 at each of `m` test inputs, and every result is averaged over those inputs. Tables have a row for each training set. Logarithms are natural. There are many rounds, so
# you need not correct for their number.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import numpy as np
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from bvlib.checking import check, practice_inputs, progress

# %% [markdown]
# ## Task 1. Three floors (2 points)
#
# Return the lowest expected loss that any model could reach, under each of three losses: `bayes` for the error rate, `brier` for the Brier score $(y - \hat f)^2$, and `entropy` for the log loss. No entry of `f` is exactly 0 or 1.

# %% nbgrader={"grade": false, "grade_id": "noise_floors-answer", "locked": false, "schema_version": 3, "solution": true}
def noise_floors(f):
    """Return bayes, brier, entropy."""
    ### BEGIN SOLUTION
    both_classes = np.array([f, 1 - f])
    return both_classes.min(axis=0).mean(), np.mean(f * (1 - f)), -np.mean((both_classes * np.log(both_classes)).sum(axis=0))
    ### END SOLUTION

# %% nbgrader={"grade": true, "grade_id": "noise_floors", "locked": true, "points": 2, "schema_version": 3, "solution": false}
check("noise_floors")

# %% [markdown]
# ## Task 2. The Brier score (2 points)
#
# `probabilities` has shape `(rounds, m)`, and holds each fit's probability of class 1. Return the `bias2` and the `variance` of those probabilities, and `total`, the expected Brier score on fresh labels.

# %% nbgrader={"grade": false, "grade_id": "brier_parts-answer", "locked": false, "schema_version": 3, "solution": true}
def brier_parts(probabilities, f):
    """Return bias2, variance, total."""
    ### BEGIN SOLUTION
    offset, jitter = np.mean((probabilities.mean(axis=0) - f) ** 2), probabilities.var(axis=0).mean()
    return offset, jitter, offset + jitter + np.mean(f * (1 - f))
    ### END SOLUTION

# %% nbgrader={"grade": true, "grade_id": "brier_parts", "locked": true, "points": 2, "schema_version": 3, "solution": false}
check("brier_parts")

# %% [markdown]
# ## Task 3. Log loss (3 points)
#
# For the same kind of table, return the three parts of the expected log loss, around the geometric mean as in the lesson: `bias`, `variance` and `noise`.

# %% nbgrader={"grade": false, "grade_id": "log_parts-answer", "locked": false, "schema_version": 3, "solution": true}
def log_parts(probabilities, f):
    """Return bias, variance, noise."""
    ### BEGIN SOLUTION
    ones, zeros = np.exp(np.log(probabilities).mean(axis=0)), np.exp(np.log(1 - probabilities).mean(axis=0))
    centre = ones / (ones + zeros)
    divergence = f * np.log(f / centre) + (1 - f) * np.log((1 - f) / (1 - centre))
    return divergence.mean(), -np.log(ones + zeros).mean(), -np.mean(f * np.log(f) + (1 - f) * np.log(1 - f))
    ### END SOLUTION

# %% nbgrader={"grade": true, "grade_id": "log_parts", "locked": true, "points": 3, "schema_version": 3, "solution": false}
check("log_parts")

# %% [markdown]
# ## Task 4. The error rate (3 points)
#
# `votes` has shape `(rounds, m)`, and holds each fit's predicted class. The number of rounds is odd, so the majority is never tied. Return three numbers:
#
# - `vote_error`, the expected error rate of the majority vote on fresh labels;
# - `variance`, the probability that a single fit differs from the vote;
# - `total`, the expected error rate of a single fit on fresh labels.

# %% nbgrader={"grade": false, "grade_id": "vote_parts-answer", "locked": false, "schema_version": 3, "solution": true}
def vote_parts(votes, f):
    """Return vote_error, variance, total."""
    ### BEGIN SOLUTION
    winner = votes.mean(axis=0) > 0.5
    return np.mean(np.where(winner, 1 - f, f)), np.mean(votes != winner), np.mean(np.where(votes, 1 - f, f))
    ### END SOLUTION

# %% nbgrader={"grade": true, "grade_id": "vote_parts", "locked": true, "points": 3, "schema_version": 3, "solution": false}
check("vote_parts")

# %% [markdown]
# ## Task 5. An honest F1 (3 points)
#
# `X` has shape `(n, p)`, and `y` holds the labels. `fold` gives each row's fold, numbered from 0. For each fold, standardise the features to mean 0 and variance 1 as cross-validation requires, fit `KNeighborsClassifier(k)`, and compute the F1 score for class 1 on the held-out rows.
# Return `f1`, an array with the score of each fold, in order.

# %% nbgrader={"grade": false, "grade_id": "fold_f1-answer", "locked": false, "schema_version": 3, "solution": true}
def fold_f1(X, y, fold, k):
    """Return f1."""
    ### BEGIN SOLUTION
    by_fold = []
    for held in (fold == number for number in np.unique(fold)):
        scaler = StandardScaler().fit(X[~held])
        classifier = KNeighborsClassifier(k).fit(scaler.transform(X[~held]), y[~held])
        by_fold.append(f1_score(y[held], classifier.predict(scaler.transform(X[held]))))
    return by_fold
    ### END SOLUTION

# %% nbgrader={"grade": true, "grade_id": "fold_f1", "locked": true, "points": 3, "schema_version": 3, "solution": false}
check("fold_f1")

# %% [markdown]
# ## Task 6. When voting backfires (3 points)
#
# The lesson did not show this. At each test input, a single fit predicts class 1 with probability `q`, a flat array like `f`. An ensemble takes the majority of `B` **independent** fits, where `B` is odd. Return the ensemble's exact expected error rate at
# each input, as an array `errors` of shape `(m,)`: do not average this time.
#
# *Not marked:* compare it with `B = 1`. Averaging could never raise a squared error. Where does voting raise this one?
#
# *To start:* the number of fits that predict class 1 is binomial. `math.comb` or `scipy.stats.binom` will help.

# %% nbgrader={"grade": false, "grade_id": "majority_errors-answer", "locked": false, "schema_version": 3, "solution": true}
def majority_errors(q, f, B):
    """Return errors."""
    ### BEGIN SOLUTION
    from scipy.stats import binom

    says_one = binom.sf(B // 2, B, q)
    return says_one * (1 - f) + (1 - says_one) * f
    ### END SOLUTION

# %% nbgrader={"grade": true, "grade_id": "majority_errors", "locked": true, "points": 3, "schema_version": 3, "solution": false}
check("majority_errors")

# %% [markdown]
# ## Written answer (4 points)
#
# A colleague bagged a classifier. Its Brier score improved, and its error rate got slightly worse. They conclude that there must be a bug, "because bagging lowers variance, and error is bias plus variance plus noise". In 100 to 200 words, reply.
#
# | points | for |
# |---|---|
# | 1 | saying for which losses bias + variance + noise is the total |
# | 1 | explaining how less variance can raise the error rate, with a numerical example |
# | 1 | saying what that suggests about the classifier, and what to try |
# | 1 | saying which of the two scores they should care about, and when |

# %% [markdown] nbgrader={"grade": true, "grade_id": "written", "locked": false, "points": 4, "schema_version": 3, "solution": true}
# The sum holds for the Brier score and, around the geometric mean, for log loss, so the first result is what we expect. The error rate has no such sum. Suppose that class 1 has probability 0.9 at some input, and a single fit predicts it only 40% of the time.
# That fit errs with probability 0.58; a large ensemble always predicts class 0, and errs with probability 0.9. Bagging makes a model agree with its own usual vote, right or wrong. So, if the difference is more than chance, the classifier is on the wrong side of one half
# over a sizeable region, and needs less bias: more flexibility, better features or boosting. If the probabilities will be used, for instance to weigh unequal costs, the Brier score matters. If only the class is used and both errors cost the same, the error rate does.

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel, run all cells, and save. This lists where you stand.

# %%
progress()
