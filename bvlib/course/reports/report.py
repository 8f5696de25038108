"""The class report: how the class did, where it stumbled, and who needs a person to look."""

import statistics
from collections import Counter, defaultdict

import numpy as np

from bvlib.course.reports.markup import render
from bvlib.course.reports.record import Record

NAMED = ("mistake", "slip", "borrowed", "constant")  # the kinds of verdict that say what went wrong


def _without_details(verdict: dict[str, str]) -> str:
    """The hints alone, without the lines that say which value is off or quote one student's code."""
    first, *rest = verdict["text"].splitlines()
    return " ".join(line for line in rest if not line.startswith(" ")) or first


def class_report(name: str, records: list[Record], maxima: dict[str, float], notes: list[str]) -> str:
    scored = [record for record in records if record.score is not None]
    scores, most = [record.score or 0 for record in scored], sum(maxima.values())
    counts, edges = np.histogram(np.clip(scores, 0, most), np.linspace(0, most, 11))
    verdicts = [(task, verdict) for record in scored for task, verdict in record.verdicts.items()]
    passes = Counter(task for task, verdict in verdicts if verdict["kind"] == "right")
    named = [(task, _without_details(verdict)) for task, verdict in verdicts if verdict["kind"] in NAMED]
    rubrics = defaultdict(list)
    for record in scored:
        for cell, lines in record.rubrics.items():
            for _, text, earned in lines:
                rubrics[cell, text].append(earned)
    return render(
        "report.html",
        name=name,
        most=most,
        scored=len(scored),
        median=statistics.median(scores) if scores else None,
        statuses=Counter(record.status for record in records),
        bins=list(zip(edges, edges[1:], counts)),
        passes={task: passes[task] for task in maxima if any(task in record.verdicts for record in scored)},
        mistakes=Counter(named).most_common(12),
        rubrics=rubrics,
        unmarked=[record.student for record in scored if record.unmarked],
        look=[record for record in records if record.notes or record.late or record.status == "missing"],
        records=records,
        notes=notes,
    )
