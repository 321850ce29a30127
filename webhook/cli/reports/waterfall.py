"""A revision's timeline as one SVG file that needs no script, font or other file."""

import textwrap
from collections.abc import Iterator

from webhook.cli.reports.figure import xml
from webhook.cli.reports.picture import INK
from webhook.cli.reports.timeline import Activity, closing, heading, row_name, row_note, spans
from webhook.model.findings import shorten
from webhook.rules.explain.savings import seconds_text
from webhook.rules.explain.timeline import Timeline, TimelineRow

_WIDTH, _MARGIN, _ROW, _BAR, _LINE = 1000, 24, 24, 14, 20
_NAME_LETTER, _TEXT_LETTER, _LONGEST_NAME = 7.3, 6.8, 44
# Room for the figure after the longest bar.
_TAIL = 70
_TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)
_MOST_TICKS = 10
_STYLE = (
    f"text{{font:13px system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:{INK}}}"
    ".name{font:12px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}"
    ".quiet{font-size:11px;fill:#59636e}.title{font-size:16px}.title,.strong{font-weight:bold}"
    ".over{text-anchor:end;paint-order:stroke;stroke:#ffffff;stroke-width:4px;stroke-linejoin:round}"
)
_CRITICAL_ROW = "#eef5ff"


class _Waterfall:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self.height = timeline, 0.0
        longest = max(min(len(row_name(row)), _LONGEST_NAME) for row in timeline.rows)
        self._left, self._seconds = longest * _NAME_LETTER + 24, max(timeline.end - timeline.fetched_at, 0.1)
        self._scale = (_WIDTH - self._left - _TAIL) / self._seconds

    def elements(self) -> Iterator[str]:
        timeline = self._timeline
        title, summary = heading(timeline)
        yield from self._write(title, "title")
        yield from self._write(summary, "")
        top = self.height + _LINE + 12
        bottom, critical = top + _ROW * len(timeline.rows), {row.obj.target for row in timeline.critical_path}
        tops = [(row, top + _ROW * at) for at, row in enumerate(timeline.rows)]
        for y in (y for row, y in tops if row.obj.target in critical):
            yield f'<rect y="{y:.0f}" width="{_WIDTH}" height="{_ROW}" fill="{_CRITICAL_ROW}"/>'
        yield from self._axis(top, bottom)
        for row, y in tops:
            yield from self._row(row, y, row.obj.target in critical)
        self.height = bottom + _LINE
        yield from self._legend()
        self.height += 12
        yield from self._write("To shorten the critical path", "strong")
        for line in closing(timeline):
            yield from self._write(line, "")

    def _x(self, seconds: float) -> float:
        return self._left + seconds * self._scale

    def _axis(self, top: float, bottom: float) -> Iterator[str]:
        step = next(
            (tick for tick in _TICKS if self._seconds / tick <= _MOST_TICKS), self._seconds / _MOST_TICKS
        )
        for seconds in (step * count for count in range(int(self._seconds / step) + 1)):
            x = self._x(seconds)
            yield f'<path d="M{x:.0f},{top - 4:.0f} V{bottom:.0f}" stroke="#d0d7de" fill="none"/>'
            place = f'x="{x:.0f}" y="{top - 8:.0f}" text-anchor="middle"'
            yield f'<text class="quiet" {place}>{seconds_text(seconds)}</text>'

    def _row(self, row: TimelineRow, y: float, critical: bool) -> Iterator[str]:
        yield f'<g transform="translate(0 {y:.0f})"><title>{xml(str(row.obj.target))}</title>'
        name = xml(shorten(row_name(row), _LONGEST_NAME))
        yield f'<text class="name{" strong" if critical else ""}" x="6" y="16">{name}</text>'
        right = self._left
        for activity, start, end in spans(row, self._timeline):
            height = 4 if activity is Activity.WAITING else _BAR
            width = max(
                (end - start) * self._scale, 3 if activity in (Activity.WORKING, Activity.FAILING) else 0
            )
            left = max(right, self._x(start))
            shape = f'x="{left:.1f}" y="{(_ROW - height) / 2:.0f}" width="{width:.1f}" height="{height}"'
            title = f"<title>{activity.words}: {seconds_text(end - start)}</title>"
            yield f'<rect {shape} fill="{activity.colour}">{title}</rect>'
            right = left + width
        words = "; ".join(
            filter(None, ["" if row.worked is None else seconds_text(row.worked), row_note(row)])
        )
        # Words that would run off the page go on the end of the bar.
        if right + len(words) * _TEXT_LETTER < _WIDTH + _MARGIN:
            yield f'<text class="quiet" x="{right + 6:.0f}" y="16">{xml(words)}</text></g>'
        else:
            yield f'<text class="quiet over" x="{right - 6:.0f}" y="16">{xml(words)}</text></g>'

    def _legend(self) -> Iterator[str]:
        used = {span.activity for row in self._timeline.rows for span in spans(row, self._timeline)}
        x = self._left
        for words, colour in [
            *((item.words, item.colour) for item in Activity if item in used),
            ("critical path", _CRITICAL_ROW),
        ]:
            shape = f'x="{x:.0f}" y="{self.height - 10:.0f}" width="12" height="12"'
            yield f'<rect {shape} fill="{colour}" stroke="#d0d7de"/>'
            yield f'<text class="quiet" x="{x + 17:.0f}" y="{self.height:.0f}">{words}</text>'
            x += 32 + len(words) * 6

    def _write(self, words: str, style: str) -> Iterator[str]:
        for line in textwrap.wrap(words, int(_WIDTH / _TEXT_LETTER / (1.4 if style == "title" else 1))):
            self.height += _LINE
            yield f'<text class="{style}" y="{self.height - 5:.0f}">{xml(line)}</text>'


def draw_waterfall(timeline: Timeline) -> Iterator[str]:
    waterfall = _Waterfall(timeline)
    elements = list(waterfall.elements())
    width, height = _WIDTH + 2 * _MARGIN, round(waterfall.height + 2 * _MARGIN)
    size = f'width="{width}" height="{height}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
    yield f"<title>{xml(heading(timeline)[0])}</title><style>{_STYLE}</style>"
    yield f'<rect {size} rx="8" fill="#ffffff"/><g transform="translate({_MARGIN} {_MARGIN})">'
    yield from elements
    yield "</g></svg>"
