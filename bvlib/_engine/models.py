"""What counts as a model, and what it is called in print."""

from collections.abc import Iterable
from copy import copy, deepcopy
from textwrap import shorten
from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if


class Plain(BaseEstimator):
    """Any object with `fit` and `predict`, as an estimator. Its parameters are its public attributes."""

    def __init__(self, model: Any, labels: bool) -> None:
        self.model, self.labels = model, labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "classifier" if self.labels else "regressor"
        return tags

    def __sklearn_clone__(self) -> "Plain":
        return deepcopy(self)

    def __repr__(self) -> str:
        return type(self.model).__name__

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        known = getattr(self.model, "__dict__", {})
        own = {name: value for name, value in known.items() if "_" not in (name[0], name[-1])}
        members = {name: value for name, value in known.items() if deep and isinstance(value, BaseEstimator)}
        return own | {
            f"{name}__{key}": value for name in members for key, value in members[name].get_params().items()
        }

    def set_params(self, **parameters: Any) -> "Plain":
        for path, value in parameters.items():
            name, _, within = path.partition("__")
            if within:
                getattr(self.model, name).set_params(**{within: value})
            else:
                setattr(self.model, name, value)
        return self

    def fit(self, X: Any, y: Any) -> "Plain":
        self.model.fit(X, y)
        self.classes_ = getattr(self.model, "classes_", sorted(set(y)) if self.labels else None)
        return self

    def predict(self, X: Any) -> Any:
        return self.model.predict(X)

    @available_if(lambda self: hasattr(self.model, "predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        return self.model.predict_proba(X)


def last_step(model: Any) -> tuple[str, Any]:
    """The estimator that predicts, and the prefix of its parameters."""
    if not isinstance(model, Pipeline):
        return "", model
    prefix, last = last_step(model.steps[-1][1])
    return f"{model.steps[-1][0]}__{prefix}", last


def as_estimator(model: Any, loss: str | None, labels: bool | None) -> Any:
    """`labels` is whether y holds classes, or None if it could be either."""
    if isinstance(model, type):
        raise TypeError(f"Pass a model, not its class: {model.__name__}() with the brackets.")
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise TypeError(f"The model must be an estimator that predicts, with fit and predict, not {model!r}.")
    if isinstance(model, Pipeline):
        (name, last), model = model.steps[-1], copy(model)
        model.steps = [*model.steps[:-1], (name, as_estimator(last, loss, labels))]
        return model
    if isinstance(model, ClassifierMixin) and isinstance(model, BaseEstimator) and not is_classifier(model):
        raise TypeError(
            f"scikit-learn does not take {type(model).__name__} for a classifier, because of the order of its "
            "bases. Put ClassifierMixin before BaseEstimator."
        )
    if isinstance(model, BaseEstimator) and model.__sklearn_tags__().estimator_type:
        return model
    if loss not in (None, "squared") or hasattr(model, "predict_proba"):
        labels = True
    elif labels is None and loss is None:
        raise ValueError(
            f"Is {type(model).__name__} a classifier? y holds a few whole numbers. Say so with "
            'loss="zero_one", or else pass loss="squared".'
        )
    return model if isinstance(model, BaseEstimator) and not labels else Plain(model, bool(labels))


def searched(model: Any) -> set[str]:
    """The parameters that a search within the model sets for itself."""
    prefix, last = last_step(model)
    grids = getattr(last, "param_grid", getattr(last, "param_distributions", []))
    return {
        f"{prefix}estimator__{name}"
        for grid in ([grids] if isinstance(grids, dict) else grids)
        for name in grid
    }


def require_parameter(model: Any, name: str) -> None:
    """One that can be swept."""
    if name not in (names := model.get_params()):
        raise ValueError(f"{title(model)} has no parameter {name!r}. It has: {', '.join(names)}.")
    if name.split("__")[-1] == "random_state":
        raise ValueError(
            "Every round gets a random_state of its own, so that cannot be swept. `variance_sources` says how "
            "much the seed matters."
        )
    if name in searched(model):
        raise ValueError(
            f"The search within the model chooses {name} for itself. Pass the estimator without it."
        )


def variants(model: Any, parameter: str, values: Iterable[Any]) -> list[Any]:
    blank = clone(model)  # once, for a copy is several times quicker
    return [deepcopy(blank).set_params(**{parameter: value}) for value in values]


def title(model: Any, settings: bool = False) -> str:
    """Short enough for a heading or a label."""
    if isinstance(model, Pipeline):
        *steps, last = (step for _, step in model.steps)
        before = [step if isinstance(step, str) else title(step) for step in steps if step is not None]
        return " → ".join([*(before if len(before) < 3 else [f"{len(before)} steps"]), title(last, settings)])
    name = repr(model) if isinstance(model, Plain) else type(model).__name__
    return shorten(repr(model), max(50, len(name) + 30), placeholder=" …)") if settings else name
