"""A replica that has had to forget notes says so."""

import time

from webhook.cluster.ledger.note_cache import NoteCache
from webhook.model.stored.ledger import Note


def put(cache, scope, ref, stamp=5):
    cache.put(scope, ref, Note(uid="", generation=0, names=None, stamp=stamp))


def answer(cache, scope):
    return cache.answer(scope, time.monotonic(), version=9)


def test_twenty_thousand_other_dry_runs_leave_an_answer_that_is_not_whole():
    cache = NoteCache()
    put(cache, "commit", "n/m")
    for number in range(20_000):
        put(cache, "others", f"other/object-number-{number:06}", stamp=6)
    put(cache, "commit", "n/z")
    put(cache, "untouched", "n/x")
    assert (answer(cache, "commit").whole, answer(cache, "commit").evicted) == (False, 5)
    assert answer(cache, "untouched").whole


def test_an_eviction_from_before_the_last_denial_is_harmless():
    cache = NoteCache(most_bytes=0)
    put(cache, "commit", "n/m")
    cache.history("commit").refused = 5
    assert answer(cache, "commit").whole


def test_an_eviction_is_not_forgotten_when_very_many_owners_have_had_one():
    cache = NoteCache(most_bytes=0)
    for number in range(6_000):
        put(cache, f"owner-{number}", "n/m")
    assert not answer(cache, "owner-0").whole
