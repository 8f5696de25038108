"""What solutions/NAME/tasks.py is written with. See docs/authoring.md."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bvlib.checking.answers import Code

__all__ = [
    "Code",
    "Near",
    "Unsuitable",
    "any_ddof",
    "generator",
    "repeated",
    "sampled",
    "simulated",
    "task",
    "within",
]

Draw = Callable[[np.random.Generator], Mapping[str, Any]]

ERRORS = 6  # standard errors allowed: a right answer misses by more about once in a hundred million


class Unsuitable(Exception):
    """Raise this from a reference to have other inputs drawn."""


@dataclass(frozen=True)
class Near:
    """A reference value, and how far from it a right answer may land. Rounding is allowed on top."""

    value: Any
    tolerance: Any = 0.0
    open: bool = False  # the method is the student's choice, so a near miss may only be too coarse
    pooled: float | None = None  # how far off the mean of an array's entries may be


def any_ddof(value: Any, count: int) -> Near:
    """A variance over `count` values, which may be divided by count or by count - 1."""
    return Near(value, 1.05 * np.abs(value) / (count - 1))


def sampled(value: Any, sd: Any, rounds: int) -> Near:
    """The mean of `rounds` independent draws that each have standard deviation `sd`."""
    return Near(value, ERRORS * np.asarray(sd) / rounds**0.5)


def simulated(result: Any, part: str, rounds: int) -> Near:
    """One part of a long bvlib simulation, as a student's own run of `rounds` rounds may find it."""
    if not result.reliable:
        raise Unsuitable(result.reason)
    stderr = getattr(result.stderr, part) * (1 + result.rounds / rounds) ** 0.5
    # Room for either ddof, and for a bias² that is not corrected, whose excess is about chi-squared.
    slack = result.variance / rounds * (ERRORS**2 if part == "bias2" else 1)
    return Near(getattr(result, part), ERRORS * stderr + slack)


def repeated(simulation: Callable[[], Any], slack: Callable[..., Any] | None = None) -> list[Near]:
    """Where no formula helps: run a right answer 60 times, at the stated rounds, and see how it scatters.

    slack: given the mean of each returned value, gives more room for each, such as for either ddof.
    """
    runs = [np.array(part) for part in zip(*(simulation() for _ in range(60)))]
    means = [part.mean(axis=0) for part in runs]
    more = slack(*means) if slack else [0] * len(runs)
    # Two more errors than usual, because 60 runs give the scatter only to a tenth.
    errors = ERRORS + 2
    found = []
    for mean, part, room in zip(means, runs, more):
        # A small error that all entries share shows only in their mean.
        pooled = errors * part.reshape(len(part), -1).mean(axis=1).std() + np.mean(room)
        found.append(Near(mean, errors * part.std(axis=0) + room, pooled=pooled if mean.size > 1 else None))
    return found


def within(share: float, *values: Any) -> list[Near]:
    """For a task that asks for a stated accuracy, and leaves the method open."""
    return [Near(value, share * np.abs(value), open=True) for value in values]


def generator(rng: np.random.Generator) -> Code:
    """The `rng` input of a simulated task."""
    return Code(f"np.random.default_rng({rng.integers(2**32)})")


@dataclass
class Task:
    reference: Callable[..., Any]
    draws: list[Draw]  # one for each set of inputs
    returns: list[str]
    see: str
    time: float | None = None
    mistakes: list[tuple[str, Callable[..., Any]]] = field(default_factory=list)
    rights: list[Callable[..., Any]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.reference.__name__

    def mistake(self, hint: str, function: Callable[..., Any], see: str | None = None) -> None:
        """A wrong implementation, and what to tell a student whose answer matches it."""
        self.mistakes.append((f"{hint} {pointer(see or self.see)}", function))

    def also_right(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Another way to write the answer, which must pass."""
        self.rights.append(function)
        return function


def pointer(see: str) -> str:
    lesson, _, section = see.partition(": ")
    return f'See lesson {lesson}, "{section}".' if section else f"See {see}."


def task(
    draw: Draw | list[Draw], returns: str, see: str, time: float | None = None
) -> Callable[[Callable[..., Any]], Task]:
    """Declare a task by its reference, which has the name and arguments of the student's function.

    draw: gives one set of inputs, by name and in the order of the arguments. A check draws two sets, or
        one from each function of a list.
    returns: the names of the returned values, as in "bias2, variance".
    see: the lesson and section that help, as in "2: The derivation".
    time: the check's allowance, in multiples of `c.Sandbox.seconds`. By default 1, or 5 for a simulated task.
    """
    draws = draw if isinstance(draw, list) else [draw, draw]
    if len(draws) < 2:
        raise ValueError("A task needs two sets of inputs or more, or a constant answer would pass.")
    return lambda reference: Task(reference, draws, [name.strip() for name in returns.split(",")], see, time)
