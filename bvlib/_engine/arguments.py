"""Checks of the arguments that several functions share."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


def is_whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def whole(name: str, value: Any, least: int) -> int:
    if not is_whole(value, least):
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def refuse_weights(sample_weight: Any) -> None:
    if sample_weight is not None:
        raise ValueError("Sample weights are not supported: every row counts alike.")


def group_codes(name: str, groups: Any, rows: int) -> np.ndarray | None:
    """Each row's group, numbered from 0."""
    if groups is None:
        return None
    if np.shape(groups) != (rows,):
        raise ValueError(f"{name} needs one label for each of {rows} rows, but has shape {np.shape(groups)}.")
    codes = pd.factorize(np.asarray(groups))[0]
    if codes.min() < 0 or codes.max() < 1:
        raise ValueError(f"{name} needs two groups or more, and no missing label.")
    return codes


def parameters_named(model: Any, name: str) -> dict[str, Any]:
    """The parameters of that name, in the model itself or in any step or member."""
    named = {path: value for path, value in model.get_params().items() if path.split("__")[-1] == name}
    # scikit-learn marks a retired parameter so, as it does LogisticRegression's C from version 1.10.
    return {path: value for path, value in named.items() if str(value) != "deprecated"}


def examples(X: Any, y: Any, suffix: str = "") -> tuple[Any, np.ndarray]:
    """Copies of X, with a row an example, and of y, flat. A DataFrame stays a DataFrame."""
    X, y = _table(X), np.array(y, dtype=object if isinstance(y, list | tuple) else None)
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if y.ndim != 1:
        raise ValueError(
            f"y{suffix} must hold one target for each row, but has shape {y.shape}. "
            "Several outputs are not supported: take one at a time."
        )
    if X.shape[0] != len(y):
        raise ValueError(f"X{suffix} has {X.shape[0]} rows but y{suffix} has {len(y)} values.")
    if not len(y):
        raise ValueError(f"X{suffix} and y{suffix} are empty.")
    missing = pd.isna(y)
    if y.dtype == object and not missing.any():
        y = pd.Series(y).infer_objects().to_numpy()
    if y.dtype.kind == "f":
        missing = ~np.isfinite(y)
    if missing.any():
        raise ValueError(
            f"y{suffix} is NaN, missing or infinite in {missing.sum()} of its rows, "
            f"first at position {missing.argmax()}. Drop those rows or fill them in."
        )
    return X, y


def _table(X: Any) -> Any:
    if sparse.issparse(X):
        return X.tocsr(copy=True)
    if hasattr(X, "columns"):
        return X.clone() if hasattr(X, "clone") else X.copy()  # polars, or pandas
    if np.ndim(X) == 1 and np.asarray(X).dtype.kind in "biuf":
        return X.to_frame().copy() if isinstance(X, pd.Series) else np.array(X)[:, None]
    return X.clone() if hasattr(X, "clone") else np.array(X)  # a tensor stays one


def as_python(values: Iterable[Any]) -> tuple[Any, ...]:
    """With numpy's scalars as Python's, which print plainly."""
    return tuple(value.item() if isinstance(value, np.generic) else value for value in values)
