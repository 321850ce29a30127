"""When a cron expression next fires, with the answers of robfig/cron 3. Times are seconds since the epoch.

It moves forward by months, then days, then hours, then minutes, as that library does, because the answer
around a daylight-saving change depends on the steps. A local time that is skipped does not fire on that day,
and one that occurs twice fires twice.
"""

import calendar
import math
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from webhook.model.cron import Cron

_MINUTE, _HOUR = 60, 3600
# robfig/cron gives up after this many years, which is enough to reach a 29 February.
_YEARS_SEARCHED = 5


def next_trigger(cron: Cron, zone: ZoneInfo, after: float) -> int | None:
    """The first time later than `after` at which it fires, or None if there is none within five years."""
    if not (cron.minutes and cron.hours and cron.months):
        return None
    search = _Search(cron, zone, math.floor(after) + 1)
    last_year = search.local.year + _YEARS_SEARCHED
    while search.local.year <= last_year:
        if search.month() and search.day() and search.hour() and search.minute() and search.second():
            return search.time
    return None


class _Search:
    """Each step moves on until its field matches. It returns False if a larger field must be checked anew."""

    def __init__(self, cron: Cron, zone: ZoneInfo, start: int) -> None:
        self._cron, self._zone, self._moved = cron, zone, False
        self._go_to(start)

    def month(self) -> bool:
        while self.local.month not in self._cron.months:
            self._rewind_once(day=1, hour=0, minute=0, second=0)
            self._add_days(calendar.monthrange(self.local.year, self.local.month)[1])
            if self.local.month == 1:
                return False
        return True

    def day(self) -> bool:
        while not self._day_matches():
            self._rewind_once(hour=0, minute=0, second=0)
            self._add_days(1)
            if hour := self.local.hour:  # in some zones daylight saving skips midnight
                self._go_to(self.time + (24 - hour if hour > 12 else -hour) * _HOUR)
            if self.local.day == 1:
                return False
        return True

    def hour(self) -> bool:
        while self.local.hour not in self._cron.hours:
            self._rewind_once(minute=0, second=0)
            self._go_to(self.time + _HOUR)
            if self.local.hour == 0:
                return False
        return True

    def minute(self) -> bool:
        while self.local.minute not in self._cron.minutes:
            self._next_minute()
            if self.local.minute == 0:
                return False
        return True

    def second(self) -> bool:
        if self.local.second == 0:
            return True
        self._next_minute()
        return False

    def _day_matches(self) -> bool:
        matches = (self.local.day in self._cron.days, self.local.isoweekday() % 7 in self._cron.weekdays)
        return any(matches) if self._cron.either_day else all(matches)

    def _next_minute(self) -> None:
        self._moved = True
        self._go_to(self.time - self.local.second + _MINUTE)

    def _rewind_once(self, **smaller_fields: int) -> None:
        """The first move starts from the beginning of the month, day or hour that did not match."""
        if not self._moved:
            self._moved = True
            self._go_to_local(self.local.replace(**smaller_fields))  # type: ignore[arg-type]

    def _add_days(self, days: int) -> None:
        self._go_to_local(self.local + timedelta(days))

    def _go_to_local(self, local: datetime) -> None:
        """A local time that is skipped or repeated is resolved as Go's time.Date resolves it."""
        wall = calendar.timegm(local.timetuple())
        self._go_to(wall - self._offset(wall - self._offset(wall)))

    def _offset(self, time: int) -> int:
        return calendar.timegm(datetime.fromtimestamp(time, self._zone).timetuple()) - time

    def _go_to(self, time: int) -> None:
        self.time, self.local = time, datetime.fromtimestamp(time, self._zone)
