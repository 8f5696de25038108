"""Trees and random forests, grown by scikit-learn without its checks of the same data for every tree.

The seeds are used just as scikit-learn uses them, so the trees are the same. Growing a tree releases
Python's lock, so threads can share the work and no process has to start.
"""

from copy import copy
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from bvlib._engine.arguments import is_whole
from bvlib._engine.fits.base import Fitter, Query
from bvlib._engine.fits.generic import SharedEnsemble
from bvlib._engine.samples import Samples
from bvlib._engine.sklearn_private import require_valid_settings


class Tree(Fitter):
    runs_on = "threads"

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.X = np.array(query.X, np.float32, order="C")
        self.blank = clone(models[0])
        require_valid_settings(self.blank)

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        return type(model) in (DecisionTreeRegressor, DecisionTreeClassifier) and _plain(model, query)

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        X, y = np.asarray(samples.X), self.query.codes(samples.y)
        state = np.random.RandomState()  # reseeding one is far quicker than making one for each tree
        with config_context(skip_parameter_validation=True):
            fits = [
                self.fit(X[rows].astype(np.float32), y[rows], seed, state)
                for rows, seed in zip(samples.rows, seeds.tolist())
            ]
        return self.query.answer(np.stack(fits, axis=1))

    def fit(self, X: np.ndarray, y: np.ndarray, seed: int, state: np.random.RandomState) -> np.ndarray:
        return self.grow(X, y, None, seed, state)[None]

    def grow(self, X: np.ndarray, y: np.ndarray, weights: Any, seed: int, state: Any) -> np.ndarray:
        tree = copy(self.blank)
        state.seed(seed)
        tree.random_state = state
        leaves = self.read(tree.fit(X, y, sample_weight=weights, check_input=False).tree_)
        if self.query.classes is None:
            return leaves
        chances = np.zeros((*leaves.shape[:-1], self.query.shape[1]))
        chances[..., tree.classes_] = leaves
        return chances

    def read(self, nodes: Any) -> np.ndarray:
        return nodes.predict(self.X)


class Depths(Tree):
    """The top of a deep tree is the shallow tree, but for which of two equally good splits is taken."""

    shares = ("max_depth",)

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.depths = np.array([model.max_depth or query.n for model in models])
        self.blank.max_depth = int(self.depths.max())

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        return (
            Tree.suits(model, query)
            and (model.max_depth is None or is_whole(model.max_depth, 1))
            and (model.splitter, model.ccp_alpha) == ("best", 0)
            and (model.max_features, model.max_leaf_nodes) == (None, None)
            and model.monotonic_cst is None
        )

    def fit(self, X: np.ndarray, y: np.ndarray, seed: int, state: np.random.RandomState) -> np.ndarray:
        return self.grow(X, y, None, seed, state)

    def read(self, nodes: Any) -> np.ndarray:
        paths = nodes.decision_path(self.X)
        steps = np.minimum(paths.indptr[:-1] + self.depths[:, None], paths.indptr[1:] - 1)
        return nodes.value[paths.indices[steps], 0]


class Forest(Tree):
    shares = ("n_estimators",)

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        forest = self.blank
        self.blank = clone(forest.estimator)
        self.blank.set_params(**{name: getattr(forest, name) for name in forest.estimator_params})
        self.members = [slice(model.n_estimators) for model in models]
        self.size = max(model.n_estimators for model in models)

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        return (
            type(model) in (RandomForestRegressor, RandomForestClassifier)
            and (model.bootstrap, model.max_samples) == (True, None)
            and SharedEnsemble.suits(model, query)
            and _plain(model, query)
        )

    def fit(self, X: np.ndarray, y: np.ndarray, seed: int, state: np.random.RandomState) -> np.ndarray:
        state.seed(seed)
        sums = np.zeros((len(self.members), *self.query.shape))
        spans = [range(self.size)[members] for members in self.members]
        for b, tree_seed in enumerate(state.randint(np.iinfo(np.int32).max, size=self.size).tolist()):
            state.seed(tree_seed)
            counts = np.bincount(state.randint(0, len(y), len(y), dtype=np.int32), minlength=len(y))
            prediction = self.grow(X, y, counts.astype(float), tree_seed, state)
            for total, span in zip(sums, spans):
                if b in span:
                    total += prediction
        return sums / np.array([len(span) for span in spans])[:, None, None]


def _plain(model: Any, query: Query) -> bool:
    return (
        query.numeric
        and model.class_weight is None
        and model.criterion in ("squared_error", "absolute_error", "gini", "entropy", "log_loss")
    )
