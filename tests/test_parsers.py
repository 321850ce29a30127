"""The parsers that we wrote: known answers from Go, and seeded fuzzing."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webhook.model.cron import check_cron
from webhook.model.kube.duration import format_duration, parse_duration
from webhook.model.kube.jsontext import parse_json
from webhook.model.names import Mode
from webhook.rules.inject.modes import parse_modes


def made_of(*pieces):
    return st.one_of(st.text(), st.lists(st.sampled_from(pieces), max_size=14).map("".join))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("1h30m", 5400),
        ("1.5s", 1.5),
        (".5m", 30),
        ("2.s", 2),
        ("-1s", -1),
        ("0", 0),
        ("250ms", 0.25),
        ("1s1s", 2),
    ],
)
def test_go_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text", ["", "1d", "5", "1 s", "s", ".s", "1S", "1e3s", "5s\n", "\u0663s", "3000000h", 5]
)
def test_what_go_refuses(text):
    assert parse_duration(text) is None


@given(st.integers(0, 10**12))
def test_a_formatted_duration_reads_back(milliseconds):
    assert round(parse_duration(format_duration(milliseconds / 1000)) * 1000) == milliseconds


@settings(max_examples=500)
@given(made_of(*"0159.+- hms", "ms", "ns", "9" * 20))
def test_any_duration_is_finite_or_refused(text):
    assert abs(parse_duration(text) or 0) < 2**63 / 1e9


@pytest.mark.parametrize(
    "cron",
    [
        "0 1 * * 1-5",
        "*/15 0-6/2 ? JAN-mar Sun,sat",
        "5/10 * * * *",
        " 0  0 * * * ",
        "@midnight",
        "@every 90m",
        "1,,2 * * * *",
    ],
)
def test_crons_that_flux_operator_takes(cron):
    assert check_cron(cron) == cron


@pytest.mark.parametrize(
    "cron",
    [
        *("", "* * * *", "0 0 0 * * *", "@reboot", "@Daily", "@every 1d", "TZ=UTC 0 0 * * *"),
        *(
            "60 * * * *",
            "0 25 * * *",
            "0 0 0 * *",
            "0 0 * 13 *",
            "0 0 * * 7",
            "0 22-2 * * *",
            "0 0 * * fri-sun",
        ),
        *("0 0 L * *", "0 0 * * 1#2", "*/0 * * * *", "1/2/3 * * * *", "1-2-3 * * * *", "0 0 * * monday"),
    ],
)
def test_crons_that_it_stalls_on(cron):
    with pytest.raises(ValueError, match=r"Use|Give|needs"):
        check_cron(cron)


def test_only_an_entry_with_no_time_zone_may_name_one_in_its_cron():
    assert check_cron("CRON_TZ=Asia/Tokyo 0 1 * * *", zoned=False)
    with pytest.raises(ValueError, match="unknown time zone"):
        check_cron("TZ=../etc 0 1 * * *", zoned=False)


@settings(max_examples=500)
@given(made_of(*"017*?/-,  ", "mon", "@", "@every ", "TZ=", "9" * 5000), st.booleans())
def test_any_cron_is_taken_or_refused_with_a_reason(cron, zoned):
    try:
        assert check_cron(cron, zoned=zoned) == cron
    except ValueError as error:
        assert any(word in str(error) for word in ("Use", "Give", "needs"))


@settings(max_examples=500)
@given(made_of(*",,==/ ", "once", "strict", "settled", "db", "ns"))
def test_any_mode_that_parses_means_the_same_written_out_again(value):
    with suppress(ValueError):
        default, edges = modes = parse_modes(value, "ns")
        assert modes.chosen() <= set(Mode)
        again = ",".join([default or "", *(f"{ref}={mode}" for ref, mode in edges.items())])
        assert [parse_modes(again, "other")] == [modes]


def test_json_nested_past_pythons_limit_keeps_everything_shallow():
    deep = '{"k": "]\\"", "v": ' * 9000 + "1" + "}" * 9000
    parsed = parse_json(f'{{"before": "{{[", "deep": {deep}, "after": {2**70}}}'.encode())
    assert (parsed["before"], parsed["deep"]["v"]["k"], parsed["after"]) == ("{[", ']"', 2**70)
    with pytest.raises(ValueError, match=r"ends inside|Expecting"):
        parse_json(deep[:-5].encode())


def test_json_that_differs_only_in_its_depths_is_not_equal():
    """The hooks compare a spec with the stored one, and Helm values are a part of it."""
    first, same, other = (parse_json(b'{"v":' * 300 + leaf + b"}" * 300) for leaf in (b"1", b"1", b"2"))
    assert first == same != other
