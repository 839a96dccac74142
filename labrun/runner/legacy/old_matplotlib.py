"""matplotlib as it was in version 3.5, and Pillow in version 9."""

import importlib
from collections.abc import Iterator
from typing import Any

from labrun.runner.legacy.keywords import Patch, renamed
from labrun.runner.patches import replaced


def pyplot_patches(pyplot: Any) -> Iterator[Patch]:
    axes_3d = importlib.import_module("mpl_toolkits.mplot3d").Axes3D
    matplotlib, figure_class = pyplot.matplotlib, pyplot.Figure
    current_axes, create_3d, use_style = figure_class.gca, axes_3d.__init__, pyplot.style.use
    rotate = pyplot.Text.set_rotation

    def gca(figure: Any, **options: Any) -> Any:
        if options and not (figure.axes and current_axes(figure).name == options.get("projection")):
            return figure.add_subplot(**options)
        return current_axes(figure)

    def create_in_figure(axes: Any, fig: Any, *args: Any, **options: Any) -> None:
        """`Axes3D(figure)` alone used to be enough, and now leaves the figure empty."""
        create_3d(axes, fig, *args, **options)
        if not args:  # matplotlib itself gives a position, and then adds the axes
            fig.add_axes(axes)

    def use(style: Any) -> None:
        if isinstance(style, str) and style.startswith("seaborn") and "v0_8" not in style:
            style = style.replace("seaborn", "seaborn-v0_8", 1)
        use_style(style)

    def set_window_title(canvas: Any, title: str) -> None:
        canvas.manager.set_window_title(title)

    def set_rotation(text: Any, s: Any) -> None:
        rotate(text, float(s) if isinstance(s, str) and not s.isalpha() else s)

    def pop(artists: Any, index: int = -1) -> Any:
        artist = artists[index]
        artist.remove()
        return artist

    yield replaced(figure_class, gca=gca)
    yield replaced(pyplot, gca=lambda **options: pyplot.gcf().gca(**options))
    yield replaced(axes_3d, __init__=create_in_figure)
    yield replaced(pyplot.style, use=use)
    yield replaced(matplotlib.cm, get_cmap=pyplot.get_cmap)
    yield replaced(pyplot.FigureCanvasBase, set_window_title=set_window_title)
    # Animations of a fit erase the last curve with `ax.lines.remove(line)`.
    yield replaced(pyplot.Axes.ArtistList, remove=lambda _, artist: artist.remove(), pop=pop)
    yield replaced(pyplot.Text, set_rotation=set_rotation)
    yield renamed(pyplot, "boxplot", labels="tick_labels")
    yield renamed(pyplot, "grid", b="visible")
    yield renamed(pyplot.Axes, "grid", b="visible")


def pillow_patches(image: Any) -> Iterator[Patch]:
    yield replaced(image, ANTIALIAS=image.Resampling.LANCZOS)
