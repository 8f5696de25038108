"""HTML for the feedback pages and the class report. Pages hold no script and load nothing."""

import re
from functools import cache, lru_cache
from html import escape
from typing import Any

import nh3
from jinja2 import Environment, PackageLoader
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATH_TAGS = set(
    "math mi mn mo mrow ms mspace mtext mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup msubsup "
    "munder mover munderover mtable mtr mtd".split()
)
MATH_ATTRIBUTES = set(
    "display mathvariant stretchy fence form accent width columnalign displaystyle linethickness minsize "
    "maxsize".split()
)


def _math(tex: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw unaided."""
    try:
        tex = tex.replace("{aligned}", "{align*}")
        mathml = convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # a student's TeX can be wrong in any way
        return f"<code>{escape(tex)}</code>"
    return nh3.clean(mathml, tags=MATH_TAGS, attributes={"*": MATH_ATTRIBUTES})


def _image(renderer: Any, tokens: list[Token], i: int, *rest: Any) -> str:
    """A picture from the web would tell its owner when, and from where, the page was read."""
    address = str(tokens[i].attrs["src"])
    if address.startswith(("attachment:", "data:")):
        return renderer.image(tokens, i, *rest)
    return escape(f"[a picture that is not in the notebook: {address}]")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.add_render_rule("image", _image)
    return parser.use(dollarmath_plugin, renderer=_math, double_inline=True, allow_labels=False)


@lru_cache(maxsize=200)
def _rendered(text: str) -> str:
    return _parser().render(text)


def markdown(text: str, pictures: dict[str, dict[str, str]] | None = None) -> Markup:
    html = _rendered(text[:100_000])
    for name, forms in (pictures or {}).items():
        link = _parser().normalizeLink(f"attachment:{name}")
        for kind, data in forms.items():
            html = html.replace(f'src="{link}"', f'src="data:{kind};base64,{data}"')
    return Markup(html)


@lru_cache(maxsize=200)
def inline(text: str) -> Markup:
    return Markup(_parser().renderInline(text))


def hint(text: str) -> Markup:
    """Only `code` is marked up, because a hint may quote the student's own error message."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)))


@cache
def _templates() -> Environment:
    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    templates.trim_blocks = templates.lstrip_blocks = True
    points = lambda value: "–" if value is None else f"{value:g}"
    templates.filters.update(markdown=markdown, inline=inline, hint=hint, points=points)
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
