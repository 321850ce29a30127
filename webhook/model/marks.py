"""Reading the annotation `fluxward.io/ignore`, and telling which keys were meant to be ours."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from webhook.model import names
from webhook.model.kube.raw import Json, text


def ignored_rules(annotations: Json) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text(annotations, names.IGNORE).split(","))))


def resembles_ours(key: object) -> bool:
    """The key's domain is `fluxward`, give or take two typos and whatever it ends in."""
    if not isinstance(key, str) or "/" not in key:
        return False
    return _is_near(key[:16].partition("/")[0].partition(".")[0])


@lru_cache(maxsize=256)
def _is_near(word: str) -> bool:
    return OSA.distance(word.lower(), "fluxward", score_cutoff=2) <= 2
