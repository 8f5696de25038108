"""A Sphinx extension, named in book/_config.yml, for what Jupyter Book has no setting for."""

from typing import Any


def _without_thebe(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Jupyter Book adds this launcher of remote kernels twice, which is an error, and we never use it."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            each for each in context[kind] if "thebe" not in f"{each.filename}{each.attributes}"
        ]


def _plain_folds(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """MyST-NB labels a folded cell with other words than it shows, so voice control cannot find it."""
    if "body" in context:
        context["body"] = context["body"].replace('<summary aria-label="Toggle hidden content">', "<summary>")


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", _without_thebe, priority=900)
    app.connect("html-page-context", _plain_folds)
    return {"parallel_read_safe": True}
