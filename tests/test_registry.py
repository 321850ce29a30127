"""A rule that could never run is refused when its file is imported."""

import pytest

from webhook.rules.lint.fast_resync import FAST_RESYNC
from webhook.rules.lint.slow_retry import SLOW_RETRY
from webhook.rules.registry import declare, flux_check, manifest_check


def test_a_name_that_is_taken():
    with pytest.raises(ValueError, match="two files declare the rule slow-retry"):
        declare(SLOW_RETRY)


@pytest.mark.parametrize(
    ("decorator", "rule", "words"),
    [
        (flux_check, FAST_RESYNC, "use @manifest_check"),
        (manifest_check, SLOW_RETRY, "use @flux_check"),
        (flux_check, SLOW_RETRY, "already has a check"),
        (manifest_check, FAST_RESYNC, "already has a check"),
    ],
)
def test_a_check_that_would_never_be_called(decorator, rule, words):
    with pytest.raises(ValueError, match=words):
        decorator(rule)(lambda *_: ())
