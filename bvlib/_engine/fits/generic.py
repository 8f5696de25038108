"""Any estimator, through its own `fit` and `predict`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy, deepcopy
from typing import Any

import numpy as np
from sklearn import config_context, get_config
from sklearn.base import clone

from bvlib._engine.arguments import is_whole, parameters_named
from bvlib._engine.fits.base import Fitter, Query, RoundError, Together
from bvlib._engine.samples import Samples


class Refit(Fitter):
    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.blank = clone(models[0])
        self.seeded = sorted(parameters_named(self.blank, "random_state"), key=len)
        # The caller's settings travel with the fitter. Checks that we have made once are not made again.
        self.config = get_config()
        self.stock = type(self.blank).__module__.startswith("sklearn.")
        nested = any(hasattr(value, "fit") for value in self.blank.get_params().values())
        self.config["assume_finite"] |= query.numeric and self.stock and not nested  # a step may make NaN

    def __call__(self, samples: Samples, seeds: np.ndarray) -> np.ndarray:
        fits = np.empty((len(self.models), len(samples), *self.query.shape))
        state = np.random.RandomState()
        with _global_state_kept(), config_context(**self.config):
            for r, seed in enumerate(seeds.tolist()):
                np.random.seed(seed)  # for models that draw from numpy's global generator
                try:
                    fitted = self._seeded(seed, state)
                    fitted.fit(*samples[r])
                    fits[:, r] = [self._predict(model) for model in self.variants(fitted)]
                except Exception as error:
                    raise RoundError(r, self.blank, f"{type(error).__name__}: {error}") from error
        self.config["skip_parameter_validation"] = True
        return fits

    def variants(self, fitted: Any) -> list[Any]:
        return [fitted]

    def _seeded(self, seed: int, state: np.random.RandomState) -> Any:
        """A model's own randomness is part of its variance, so even a fixed random_state is replaced."""
        model = deepcopy(self.blank)  # several times quicker than clone
        if self.stock and self.seeded == ["random_state"]:
            state.seed(seed)  # the same draws as the number would give, without making a generator
            model.random_state = state
        elif self.seeded:
            model.set_params(**{name: seed + i for i, name in enumerate(self.seeded)})
        return model

    def _predict(self, model: Any) -> np.ndarray:
        query = self.query
        X = copy(query.X)  # a step with copy=False would change it for later rounds
        if query.classes is None:
            return np.reshape(model.predict(X), query.shape)
        if not query.chances:
            votes = np.reshape(model.predict(X), (-1, 1)) == query.classes
            if not votes.any(axis=1).all():
                raise ValueError("it predicted a label that is not in y")
            return votes
        chances = np.zeros(query.shape)  # a class that this training set lacks keeps zero
        chances[:, query.codes(model.classes_)] = model.predict_proba(X)
        return chances


def refit_each(models: list[Any], query: Query) -> Fitter:
    """For a short cut that meets training sets on which it would not be right."""
    return Together([Refit([model], query) for model in models], query)


@contextmanager
def _global_state_kept() -> Iterator[None]:
    state = np.random.get_state()
    try:
        yield
    finally:
        np.random.set_state(state)


class SharedEnsemble(Refit):
    """The first k members of an ensemble are the ensemble of size k, so one fit serves every size."""

    shares = ("n_estimators",)

    def __init__(self, models: list[Any], query: Query) -> None:
        super().__init__(models, query)
        self.members = [slice(model.n_estimators) for model in models]
        self.blank.n_estimators = max(model.n_estimators for model in models)

    @staticmethod
    def suits(model: Any, query: Query) -> bool:
        kind = type(model)
        return (
            kind.__module__.startswith("sklearn.ensemble")
            and kind.__name__.startswith(("Bagging", "RandomForest", "ExtraTrees", "GradientBoosting"))
            and getattr(model, "n_iter_no_change", None) is None
            and is_whole(model.n_estimators, 1)
        )

    def variants(self, fitted: Any) -> list[Any]:
        variants = [copy(fitted) for _ in self.members]
        for variant, members in zip(variants, self.members):
            for name in {"estimators_", "estimators_features_"} & vars(fitted).keys():
                setattr(variant, name, getattr(fitted, name)[members])
            variant.n_estimators = len(variant.estimators_)
        return variants
