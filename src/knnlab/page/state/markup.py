"""HTML from the templates in `static`. They escape every value, so a user's text stays text."""

from threading import Lock
from typing import Any

import jinja2
from markupsafe import Markup

from knnlab.data.cells import cell_text

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("knnlab.page", "static"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
PLOTTING = Lock()  # Matplotlib's settings are shared by every thread


def render(template: str, **values: Any) -> str:
    return Markup(TEMPLATES.get_template(template).render(values))


def brief(value: Any) -> str:
    """A label or a value as people read it.

    >>> [brief(value) for value in (2.0, 1 / 3, 181234.56, "setosa", None)]
    ['2', '0.3333', '181,235', 'setosa', 'none']
    """
    if isinstance(value, float):
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    return "none" if value is None else cell_text(value)


TEMPLATES.filters["brief"] = brief
