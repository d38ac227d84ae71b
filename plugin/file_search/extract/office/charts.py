"""A chart's figures as a table: each value under its own category, as the chart's labels show it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from file_search.extract.model.grid_builder import Cell
from file_search.extract.office.blocks import TableBlock
from file_search.extract.office.package import Element, integer, local_name
from file_search.extract.sheets.number_formats import number_format

# Past this many, a category is a row: nobody can count the bars of a longer line.
_MAX_CATEGORY_COLUMNS = 12
_MAX_POINTS = 100_000


def series_grids(series: list[tuple[list[str], str, list[str]]]) -> Iterator[TableBlock]:
    """A table for each set of categories. A series is given as its categories, its name and its values."""
    tables: dict[tuple[str, ...], list[list[str]]] = {}
    for categories, name, values in series:
        tables.setdefault(tuple(categories), [["", *categories]]).append([name, *values])
    for rows in tables.values():
        if max(map(len, rows)) > _MAX_CATEGORY_COLUMNS + 1:
            rows = [list(column) for column in zip_longest(*rows, fillvalue="")]
        yield TableBlock([list(map(Cell, row)) for row in rows], header_rows=1)


def chart_grids(root: Element) -> Iterator[TableBlock]:
    found = []
    for series in root.iter("{*}ser"):
        name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))
        categories = _points(series.find("{*}cat")) or _points(series.find("{*}xVal"))
        found.append((categories, name, _points(series.find("{*}val")) or _points(series.find("{*}yVal"))))
        if sizes := _points(series.find("{*}bubbleSize")):
            found.append((categories, name, sizes))
    # Waterfalls, funnels and the other charts of Office 2016 keep their figures apart from their series.
    figures = {data.get("id"): data for data in root.iterfind("{*}chartData/{*}data")}
    for link in root.iterfind(".//{*}series/{*}dataId"):
        if (data := figures.get(link.get("val"))) is not None:
            name = link.getparent().findtext("{*}tx//{*}v") or ""
            found.append((_points(data.find("{*}strDim")), name, _points(data.find("{*}numDim"))))
    return series_grids(found)


def _points(reference: Element | None) -> list[str]:
    """The points in order, with a gap for each missing one. Of nested categories, the outer comes first."""
    if reference is None:
        return []
    levels = [_level(level) for level in list(reference.iter("{*}lvl")) or [reference]]
    count = min(max(max(level, default=-1) for level in levels) + 1, _MAX_POINTS)
    points, outer = [], [""] * (len(levels) - 1)
    for index in range(count):
        outer = [level.get(index, last) for level, last in zip(levels[:0:-1], outer, strict=True)]
        points.append(" ".join([*outer, levels[0].get(index, "")]).strip())
    return points


def _level(level: Element) -> dict[int, str]:
    code = level.findtext(".//{*}formatCode") or level.get("formatCode") or "General"
    points = {}
    for point in level.iter("{*}pt"):
        text = point.findtext("{*}v") or point.text or ""
        holder = point.getparent()
        if local_name(holder).startswith("num") or local_name(holder.getparent()) == "numDim":
            with suppress(ValueError):  # Such as #N/A, which is shown as it is.
                text = number_format(point.get("formatCode", code)).show(float(text))
        points[integer(point.get("idx"), 0)] = text
    return points
