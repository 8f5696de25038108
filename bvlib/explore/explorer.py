"""One definition of a picture with sliders, for both JupyterLab and the book."""

import hashlib
import io
import itertools
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bvlib._engine.display import setting
from bvlib.plots.style import WIDTH

SIZE, DPI = (WIDTH, 3.4), 110
AFTER_A_RESTART = (
    "Sliders need a running kernel. If you see an error in their place, choose Run, then Run All Cells."
)


@dataclass(frozen=True)
class Control:
    label: str
    values: Sequence[Any]
    start: Any

    @property
    def texts(self) -> list[str]:
        return list(map(setting, self.values))


class Explorer:
    """`stage(figure)` draws what never changes and returns the axes. `draw(*axes, **values)` adds the
    rest and returns a sentence that says what it shows, which is also the picture's alt text.
    """

    def __init__(
        self, stage: Callable[[Figure], Sequence[Any]], draw: Callable[..., str], **controls: Control
    ) -> None:
        self.stage, self.draw, self.controls = stage, draw, controls

    @cached_property
    def _staged(self) -> tuple[FigureCanvasAgg, Sequence[Any], Any]:
        figure = Figure(figsize=SIZE, dpi=DPI, layout="constrained", facecolor="white")
        canvas, axes = FigureCanvasAgg(figure), self.stage(figure)
        canvas.draw()
        for ax in axes:
            ax.set_autoscale_on(False)
        return canvas, axes, canvas.copy_from_bbox(figure.bbox)

    def frame(self, **values: Any) -> tuple[Image.Image, str]:
        """The picture and its sentence. Axes, ticks and labels are the slow part, so they are reused."""
        canvas, axes, background = self._staged
        canvas.restore_region(background)
        staged = {artist for ax in axes for artist in ax.get_children()}
        caption = self.draw(*axes, **values)
        added = [artist for ax in axes for artist in ax.get_children() if artist not in staged]
        for artist in sorted(added, key=lambda artist: artist.zorder):
            canvas.figure.draw_artist(artist)
            artist.remove()
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"), caption

    def widget(self) -> ipywidgets.Widget:
        sliders = {
            name: ipywidgets.SelectionSlider(
                options=list(zip(control.texts, control.values)),
                value=control.start,
                description=control.label,
                style={"description_width": "9em"},
                layout={"width": "28em", "max_width": "95%"},
            )
            for name, control in self.controls.items()
        }
        layout = {"max_width": "100%", "width": f"{WIDTH * DPI:.0f}px"}
        picture = ipywidgets.Image(format="jpeg", layout=layout)
        sentence = ipywidgets.HTML()

        def update(_: Any = None) -> None:
            image, caption = self.frame(**{name: slider.value for name, slider in sliders.items()})
            # JPEG, because PNG takes longer to encode than the frame takes to draw.
            picture.value = _encoded(image, format="jpeg", quality=93, subsampling=0)
            sentence.value = f'<p role="status" style="line-height:1.4;max-width:60em">{escape(caption)}</p>'

        for slider in sliders.values():
            slider.observe(update, "value")
        update()
        return ipywidgets.VBox([*sliders.values(), picture, sentence])

    def page(self, folder: Path) -> str:
        """HTML that the book's script brings to life. Every frame is written into `folder`."""
        frames, sliders, start = [], [], 0
        for values in itertools.product(*(control.values for control in self.controls.values())):
            image, caption = self.frame(**dict(zip(self.controls, values)))
            data = few_colours(image)
            name = hashlib.sha256(data).hexdigest()[:16] + ".png"
            (folder / name).write_bytes(data)
            frames.append((f"../_static/frames/{name}", caption))
        for control in self.controls.values():
            at = list(control.values).index(control.start)
            start = start * len(control.values) + at
            sliders.append(
                f'<label><span>{escape(control.label)}</span><input type="range" autocomplete="off" '
                f'max="{len(control.values) - 1}" value="{at}" '
                f'data-texts="{escape(json.dumps(control.texts))}">'
                f"<b>{escape(control.texts[at])}</b></label>"
            )
        source, caption = frames[start][0], escape(frames[start][1])
        return (
            f'<div class="bv-explorer" data-frames="{escape(json.dumps(frames))}">{"".join(sliders)}'
            f'<img src="{source}" alt="{caption}" width="{image.width}" height="{image.height}">'
            f'<p role="status">{caption}</p></div>'
        )

    def _ipython_display_(self) -> None:
        if folder := os.environ.get("BVLIB_FRAMES"):  # set by `bvlib book`
            display({"text/html": self.page(Path(folder))}, raw=True)
        else:
            display(self.widget())
            display({"text/html": f"<small>{AFTER_A_RESTART}</small>", "text/plain": repr(self)}, raw=True)

    def __repr__(self) -> str:
        return "An explorer: run this cell in JupyterLab to get its sliders."


def few_colours(image: Image.Image) -> bytes:
    """A small PNG, on true white."""
    image = image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    image.putpalette([255 if level > 251 else level for level in image.getpalette() or []])
    return _encoded(image, format="png")


def _encoded(image: Image.Image, **options: Any) -> bytes:
    image.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()
