from webhook.model.bounded import BoundedDict


def test_the_key_that_was_set_longest_ago_goes_first():
    recent = BoundedDict(2)
    for key in "abac":
        recent[key] = key
    assert list(recent) == ["a", "c"]
    recent.setdefault("d", "d")
    assert list(recent) == ["c", "d"]
