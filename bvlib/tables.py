"""From a table as a spreadsheet saves it to the X and y that a model takes. The `project` assignment uses this."""

import csv
import io
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"]
MOST_CLASSES = 20
LAYOUT = (
    "If there are lines above the headings, give read_table skiprows=1 or more. If the columns were cut in the wrong "
    'places, give it the separator, as in sep=";".'
)


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """An .xlsx file's first sheet, or a CSV file. `options` go to pandas's `read_excel` or `read_csv`."""
    path = Path(path)
    options = {"na_values": MISSING, "keep_default_na": False, **options}
    if path.suffix.lower() in (".numbers", ".xls", ".ods", ".gsheet"):
        raise ValueError(f"{path.name} cannot be read as it is. Export it as .xlsx or CSV.")
    data = path.read_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # of rows that it would cut short
            if path.suffix.lower() == ".xlsx":
                table = pd.read_excel(io.BytesIO(data), engine="openpyxl", **options)
            else:
                encodings = [options.pop("encoding", "utf-8"), "cp1252"]
                text = UnicodeDammit(data, user_encodings=encodings).unicode_markup
                plain = {"sep": None, "engine": "python", "index_col": False}
                table = pd.read_csv(io.StringIO(text, newline=None), **plain | options)
    except (ValueError, csv.Error, zipfile.BadZipFile, pd.errors.ParserWarning) as error:
        cause = str(error).strip()
        raise ValueError(f"{path.name} could not be read as a table ({cause}). {LAYOUT}") from None
    return table.dropna(how="all").rename(columns=lambda name: str(name).strip())


def features_and_target(
    table: pd.DataFrame,
    target: str,
    numbers: Sequence[str],
    categories: Sequence[str] = (),
    classes: bool = False,
) -> tuple[pd.DataFrame, pd.Series]:
    """X, with a column for each number and each category's label, and y. Rows without a target are left out.

    :param classes: the target holds labels, not amounts. Labels that differ only in case or outer spaces are one.
    """
    if absent := [name for name in (target, *numbers, *categories) if name not in table.columns]:
        raise ValueError(f"There is no column {absent[0]!r}. The columns are {list(table.columns)}. {LAYOUT}")
    if target in (*numbers, *categories):
        raise ValueError(f"{target!r} is the target, so it cannot be a feature too.")
    y = _labels(table[target]) if classes else _numbers(table[target])
    if y.isna().all():
        raise ValueError(f"No row has a value of {target!r}.")
    if classes and y.nunique() > MOST_CLASSES:
        raise ValueError(
            f"{target!r} has {y.nunique()} different values. If they are amounts, set classes = False."
        )
    X = pd.DataFrame(
        {name: _numbers(table[name]) for name in numbers}
        | {name: _labels(table[name]) for name in categories}
    )
    if y.isna().any():
        print(f"Left out {y.isna().sum()} of {len(y)} rows, which have no {target!r}.")
    return pd.get_dummies(X[y.notna()], columns=list(categories), dtype=float), y.dropna()


def _text(column: pd.Series) -> pd.Series:
    text = column.astype(str).str.strip()
    return text.mask(column.isna() | text.isin(MISSING))


def _labels(column: pd.Series) -> pd.Series:
    return _text(column.convert_dtypes()).str.lower()


def _numbers(column: pd.Series) -> pd.Series:
    numeric = column.dtype.kind in "biuf"
    values = column.astype(float) if numeric else pd.to_numeric(_text(column), errors="coerce").astype(float)
    if (bad := _text(column).notna() & ~np.isfinite(values)).any():
        raise ValueError(
            f"{column.name!r} should hold numbers, but {bad.sum()} of its values do not. The first is "
            f"{str(column[bad].iloc[0])!r}, in row {bad.idxmax() + 1} below the headings. For marks such as 1,5 or "
            '1,500, give read_table decimal="," or thousands=",". For units such as $ or %, format the column as plain '
            "numbers in your spreadsheet. Empty the cells whose values are unknown. If the column holds labels, "
            "list it under categories, or for the target set classes = True."
        )
    return values
