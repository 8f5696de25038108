"""Which rows go into each of `count` training sets of `n` rows. With `halves`, sets 2i and 2i + 1 share none."""

from collections.abc import Callable

import numpy as np

RISK = 2e-4  # the chance, for one set, of holding under two rows of a class
REDRAWS = 100


def by_row(rng: np.random.Generator, total: int, n: int, count: int, halves: bool) -> np.ndarray:
    if not halves:
        return rng.integers(total, size=(count, n))
    shuffled = rng.permuted(np.tile(np.arange(total), (count // 2, 1)), axis=1)
    return shuffled[:, : 2 * n].reshape(count, n)


def has_a_rare_class(classes: np.ndarray, n: int) -> bool:
    """Otherwise the classes' shares are left to vary, as they do between real training sets."""
    share = np.bincount(classes).min() / len(classes)
    return (1 - share) ** n + n * share * (1 - share) ** (n - 1) > RISK


def evenly_by_class(rng: np.random.Generator, classes: np.ndarray, first: int = 1) -> np.ndarray:
    """The rows in a random order in which every start holds the classes' shares, and `first` rows of each."""
    order, counts = rng.permutation(len(classes)), np.bincount(classes)
    order = order[classes[order].argsort(kind="stable")]
    ranks = np.arange(len(classes)) - np.repeat(counts.cumsum() - counts, counts)
    turn = rng.random(len(counts))[classes[order]]  # so that a short start favours no class
    return order[np.where(ranks < first, ranks - first + turn, ranks / counts[classes[order]]).argsort()]


def by_class(rng: np.random.Generator, classes: np.ndarray, n: int, count: int, halves: bool) -> np.ndarray:
    counts, members, sets = np.bincount(classes), classes.argsort(kind="stable"), []
    step = 2 if halves else 1
    for _ in range(count // step):
        rows = np.resize(evenly_by_class(rng, classes, first=2 * step), n * step)
        if halves:
            rows = rows[classes[rows].argsort(kind="stable")]
            sets += [rng.permutation(rows[side::2]) for side in rng.permutation(2)]
        else:
            wanted = rng.permutation(classes[rows])
            sets.append(members[(counts.cumsum() - counts)[wanted] + rng.integers(counts[wanted])])
    return np.array(sets)


def with_two_classes(
    draw: Callable[[int], np.ndarray], classes: np.ndarray, count: int, step: int
) -> np.ndarray:
    """Sets from `draw`, `step` at a time, drawn again while one holds a single class, which few models can fit."""
    sets = []
    for _ in range(count // step):
        for _ in range(REDRAWS):
            rows = draw(step)
            if np.ptp(classes[rows], axis=1).all():
                break
        sets.append(rows)
    return np.concatenate(sets)


def whole_groups(
    rng: np.random.Generator, groups: np.ndarray, classes: np.ndarray | None = None
) -> np.ndarray:
    """The rows, group after group, in a random order. With `classes`, every start holds their shares of groups."""
    order = rng.permutation(len(groups))
    _, firsts, codes = np.unique(groups[order], return_index=True, return_inverse=True)
    turns = rng.permutation(len(firsts)) if classes is None else evenly_by_class(rng, classes[order[firsts]])
    return order[turns.argsort()[codes].argsort(kind="stable")]


def by_group(rng: np.random.Generator, groups: np.ndarray, n: int, count: int, halves: bool) -> np.ndarray:
    """The last group of a set may be cut short, so that all sets are of one size."""
    if halves:
        orders = (whole_groups(rng, groups) for _ in range(count // 2))
        return np.array([rows for order in orders for rows in (order[:n], order[-n:])])
    sizes = np.bincount(groups)
    members = np.split(groups.argsort(kind="stable"), sizes.cumsum()[:-1])
    sets = []
    for _ in range(count):
        drawn = rng.integers(len(sizes), size=n)
        enough = sizes[drawn].cumsum().searchsorted(n) + 1
        sets.append(np.concatenate([members[group] for group in drawn[:enough]])[:n])
    return np.array(sets)
