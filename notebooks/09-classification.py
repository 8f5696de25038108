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
# # 9. Classification
#
# When the answer is a class, there is more than one way to keep score. Two of the usual scores decompose as neatly as squared error. The most familiar one, the error rate, does not, and under it variance can even help.
#
# **After this lesson you can**
#
# - compute the Bayes error, and say how it differs from $\sigma^2$;
# - decompose the Brier score and the log loss;
# - explain when variance raises an error rate and when it lowers it.
#
# Allow 45 minutes. The assignment is `classification`.

# %%
import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bvlib as bv

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A puzzle
#
# At a certain input, the label is 1 with probability 0.8, and otherwise 0. Two learning methods both get this input wrong as a rule. Trained on any sample, method A predicts 0. Method B is shakier: it predicts 0 after 60% of training sets, and 1 after the rest.
#
# **Predict.** They have the same typical prediction, and B has more variance. Which has the lower error rate here?

# %% [markdown]
# ## The Bayes error
#
# The truth is now a probability: $f(x) = P(y = 1 \mid x)$. Even knowing it, the best you can do is predict the likelier class, and be wrong with probability $\min(f, 1 - f)$. The average of that over $x$ is the **Bayes error**.

# %% alt="The probability of class 1 is a wave between 0.1 and 0.9. The Bayes error is the smaller of the two class probabilities: one half where the wave crosses one half, and 0.1 at its peaks."
def f(x):
    return 0.5 + 0.4 * np.sin(2 * np.pi * x)

x = (np.arange(200) + 0.5) / 200
bayes = np.minimum(f(x), 1 - f(x))
bv.plots.curves(x, {"truth f(x)": f(x), "noise: Bayes error": bayes},
                xlabel="x", ylabel="probability", ylim=(0, 1));

# %% [markdown]
# Here it averages 0.245. It is the floor for the error rate, as $\sigma^2$ is for squared error.

# %% [markdown]
# ## The Brier score
#
# Suppose that the model gives a probability $\hat f$. The **Brier score** is $(y - \hat f)^2$, plain squared error with $y$ equal to 0 or 1. The mean of $y$ is $f$ and its variance is $f(1 - f)$, so [lesson 2](02-decomposition.ipynb) applies word for word:
#
# $$\mathbb E[(y - \hat f)^2] = (\bar f - f)^2 + \operatorname{Var}(\hat f) + f(1 - f).$$
#
# We take 15-NN on 100 points, and use the share of class 1 among the neighbours as its probability. Adding one imaginary neighbour of each class keeps that away from 0 and 1.

# %%
def probabilities(k=15, n=100):
    inputs = rng.random(n)
    labels = rng.random(n) < f(inputs)
    nearest = abs(x[:, None] - inputs).argsort(axis=1)[:, :k]
    return (labels[nearest].sum(axis=1) + 1) / (k + 2)

table = np.array([probabilities() for _ in range(2000)])
y = rng.random(table.shape) < f(x)  # fresh test labels for every round

# %%
def compare(parts, losses):
    """The sum of the parts, beside the loss measured on fresh labels."""
    terms = " + ".join(f"{name} {np.mean(part):.3f}" for name, part in parts.items())
    print(f"{terms} = {sum(map(np.mean, parts.values())):.3f}")
    stderr = losses.mean(axis=1).std() / np.sqrt(len(losses))
    print(f"measured: {losses.mean():.3f} ± {stderr:.4f}")

brier = {"bias²": (table.mean(axis=0) - f(x)) ** 2,
         "variance": table.var(axis=0),
         "noise": f(x) * (1 - f(x))}
compare(brier, (y - table) ** 2)

# %% [markdown]
# ## Log loss
#
# The **log loss** is $-\log$ of the probability that the model gave to the true class. Write $f_c$ and $\hat f_c$ for the true and the predicted probability of class $c$. The expected loss is $-\sum_c f_c\, \mathbb E[\log \hat f_c]$, so it is *logarithms* that get
# averaged, and the right central prediction is the geometric mean, scaled to sum to one:
#
# $$\bar f_c = \frac{\exp \mathbb E[\log \hat f_c]}{Z}, \qquad Z = \sum_c \exp \mathbb E[\log \hat f_c].$$
#
# Put $\mathbb E[\log \hat f_c] = \log \bar f_c + \log Z$ into the loss, and add and subtract $\sum_c f_c \log f_c$:
#
# $$
# \mathbb E[\text{log loss}] = \underbrace{\sum_c f_c \log \frac{f_c}{\bar f_c}}_{\text{bias}} \; \underbrace{{} - \log Z}_{\text{variance}} \; \underbrace{{} - \sum_c f_c \log f_c}_{\text{noise}} .
# $$
#
# Each part behaves as it should. The bias, a *Kullback-Leibler divergence*, is zero only if $\bar f = f$. The variance does not involve $f$, and is never negative, because a geometric mean is at most the ordinary mean and so $Z \le 1$. The noise is the *entropy* of the label.

# %%
truth = np.array([1 - f(x), f(x)])  # a row for each class
geometric = np.exp(np.log([1 - table, table]).mean(axis=1))
Z = geometric.sum(axis=0)
log = {"bias": (truth * np.log(truth / (geometric / Z))).sum(axis=0),
       "variance": -np.log(Z),
       "noise": -(truth * np.log(truth)).sum(axis=0)}
compare(log, -np.log(np.where(y, table, 1 - table)))

# %% [markdown]
# ## The error rate does not add up
#
# Under **0-1 loss** the model names one of our two classes, and is right or wrong. Its central prediction is the **majority vote** over training sets. Following Domingos, call it *biased* at $x$ if that vote is not the likelier class, and let the *variance* $v$ be the probability that
# one fit differs from the vote.
#
# Naming the less likely class raises the error from $\min(f, 1 - f)$ to $\max(f, 1 - f)$, which is more by $|2f - 1|$. An unbiased model does that with probability $v$, and a biased one with probability $1 - v$:
#
# $$
# \text{error} = \text{Bayes error} + |2f - 1| \times \begin{cases} v & \text{where unbiased,} \\ 1 - v & \text{where biased.} \end{cases}
# $$

# %%
votes = table > 0.5
main = votes.mean(axis=0) > 0.5
biased, v = main != (f(x) > 0.5), (votes != main).mean(axis=0)
compare({"bias": biased, "variance": v, "Bayes error": bayes}, votes != y)
print()
excess = abs(2 * f(x) - 1) * np.where(biased, 1 - v, v)
compare({"Bayes error": bayes, "excess": excess}, votes != y)

# %% [markdown]
# The plain sum is too high, and the formula is right. So the Bayes error is not "$\sigma^2$ under another name". It is a floor, but adding a bias and a variance to it does not give the error. Variance is cheap where the classes are nearly tied, and **where the model is biased,
# variance helps**: to stray from a wrong vote is to be right. In the puzzle, A errs with probability 0.8, and B with $0.2 + 0.6 \times 0.6 = 0.56$.

# %% [markdown]
# ## The same with bvlib
#
# To get parts that do add up, `bvlib` reports what each one *costs*. Its `bias` is the vote's error above the Bayes error: $|2f - 1|$ where the vote is wrong, and zero elsewhere. Its `variance_effect` is the rest, $\pm|2f - 1|\,v$.
# That is no variance, for it depends on the truth and can be negative.
#
# Our k-NN was hardly ever biased, so take a stiffer model. *Logistic regression* fits an S-shaped probability, and can draw only one boundary. Here it is on a problem that needs several.

# %% alt="The parts of a logistic regression's error rate along x. Where its usual vote is wrong, the bias is large and the effect of variance dips below zero. Elsewhere that effect is positive."
wavy = bv.Problem(lambda x: f(2 * x), n=40, labels=True)
logistic = make_pipeline(StandardScaler(), LogisticRegression())
rate = bv.decompose(logistic, wavy, rounds=400, seed=SEED)
at = rate.pointwise
named = {"bias": at.bias2, "variance effect": at.variance_effect, "noise": at.noise}
bv.plots.curves(rate.x[:, 0], named, xlabel="x", ylabel="error rate");

# %%
rate

# %% [markdown]
# About a quarter of all predictions disagree with the vote. This model is biased on half of the interval, and on balance its variance *lowers* the error rate. Pass `loss="squared"` or `loss="log"` for the other two decompositions.

# %% [markdown]
# ## Explore
#
# Step through the training sets at $k = 1$, then at $k = 15$, then at the largest $k$. Which boundary moves most? Which stays put in the wrong place?

# %%
bv.explore.boundary()

# %% [markdown]
# ## k-NN on real data
#
# The breast-cancer data describe 569 tumours by 30 measurements. The **F1 score** is the harmonic mean of *precision*, the share of those called malignant that are, and *recall*, the share of malignant ones that are found. Higher is better, so the U is upside down.

# %%
X, benign = load_breast_cancer(return_X_y=True)
malignant, ks = 1 - benign, np.array([1, 3, 5, 11, 21, 51, 101])
folds = StratifiedKFold(5, shuffle=True, random_state=SEED)

def f1_scores(*steps):
    """Training and validation F1: a row for each k, a column for each fold."""
    runs = [cross_validate(make_pipeline(*steps, KNeighborsClassifier(k)), X, malignant,
                           cv=folds, scoring="f1", return_train_score=True) for k in ks]
    return (np.array([run["train_score"] for run in runs]),
            np.array([run["test_score"] for run in runs]))

# %% alt="F1 against k on the breast-cancer data. Training F1 is perfect at k equal to 1 and falls. Validation F1 is level for small k, and falls with the training score as k grows to 101."
training, validation = f1_scores(StandardScaler())
means = {"validation": validation.mean(axis=1), "training": training.mean(axis=1)}
stderr = validation.std(axis=1, ddof=1) / np.sqrt(5)
bv.plots.curves(ks, means, errors={"validation": stderr},
                xscale="log", xlabel="neighbours k", ylabel="F1 for malignant");

# %% [markdown]
# At $k = 1$ the training score is perfect and means nothing, since each point is its own neighbour. At $k = 101$ both scores have fallen: the larger, benign class outvotes the smaller one near the boundary. The best $k$ is somewhere from 1 to 21, and five folds cannot say where.

# %% [markdown]
# ## Break an assumption
#
# k-NN assumes that near means alike. Without scaling, a tumour's area, which is in the hundreds, drowns its smoothness, which is about a tenth.

# %%
_, unscaled = f1_scores()
loss_by_fold = validation[2] - unscaled[2]
print(f"F1 at k = 5: scaled {validation[2].mean():.3f},",
      f"unscaled {unscaled[2].mean():.3f}, difference {loss_by_fold.mean():.3f}",
      f"± {loss_by_fold.std(ddof=1) / np.sqrt(5):.3f}")
print(f"best unscaled F1 at any k: {unscaled.mean(axis=1).max():.3f}")

# %% [markdown]
# No $k$ makes up for it. The dial trades bias against variance *for a given notion of distance*, and a poor one throws information away before the trade begins.

# %% [markdown]
# ## Takeaways
#
# - The Bayes error is the floor for the error rate.
# - The Brier score and the log loss are each bias + variance + noise, around the ordinary and the geometric mean.
# - The error rate is not such a sum. With two classes, variance hurts where the usual vote is right, and helps where it is wrong.
# - A classifier needs only to be on the right side of one half, so it can survive badly biased probabilities. Judge it by the error rate if only the class is used, and by the Brier score or log loss if the probability is.

# %% [markdown]
# ## Recall
#
# Choose an answer, then open it.
#
# **1.** On half of the inputs $f = 9/10$, and on the rest $f = 3/10$. What is the Bayes error?
#
# <details><summary>1/5</summary><b>Yes.</b> It is the mean of 1/10 and 3/10.</details>
# <details><summary>2/5</summary><b>No.</b> That is the error of always predicting class 1.</details>
# <details><summary>3/20</summary><b>No.</b> That is the mean of f(1 − f), the noise in the Brier score.</details>
#
# **2.** At some input $f = 1$. The majority vote is class 0, and 3 fits in 10 disagree with it. What is the error rate?
#
# <details><summary>13/10</summary><b>No.</b> That adds bias and variance, and no error rate exceeds 1.</details>
# <details><summary>1</summary><b>No.</b> That is the error of the vote, not of a single fit.</details>
# <details><summary>7/10</summary><b>Yes.</b> The fits that disagree are the ones that are right.</details>
#
# **3.** The truth is $f = 9/10$, and a model always says 6/10. Where does that show?
#
# <details><summary>In the error rate only</summary><b>No.</b> It names the likelier class, so its error rate is the Bayes error.</details>
# <details><summary>In the Brier score and the log loss only</summary><b>Yes.</b> They judge the probability, and the error rate only its side of one half.</details>
# <details><summary>In the variance</summary><b>No.</b> The prediction never changes, so the variance is zero.</details>
#
# **4.** Where $f = 1/2$, what does variance do to the error rate?
#
# <details><summary>Nothing</summary><b>Yes.</b> Either prediction is wrong half of the time.</details>
# <details><summary>It raises it</summary><b>No.</b> The cost of the less likely class is |2f − 1|, which is zero.</details>
# <details><summary>It lowers it</summary><b>No.</b> No prediction can beat a fair coin.</details>
#
# **5.** Once in a thousand training sets, a model gives probability 0 to a class that does occur. What is its expected log loss?
#
# <details><summary>A thousandth higher</summary><b>No.</b> The loss in those rounds is not 1.</details>
# <details><summary>Infinite</summary><b>Yes.</b> The logarithm of zero has no finite value, however rare.</details>
# <details><summary>Unchanged</summary><b>No.</b> Those rounds count in the expectation like all the others.</details>
#
# **Sources.** P. Domingos (2000), "A unified bias-variance decomposition". G. James (2003), "Variance and bias for general loss functions". T. Heskes (1998), "Bias/variance decompositions for likelihood-based estimators". The Wisconsin breast-cancer data are by W. Wolberg, O. Mangasarian and W. Street, as shipped with scikit-learn.
#
# **Next:** the assignment [classification](../exercises/classification/classification.ipynb), then [lesson 10](10-double-descent.ipynb).
