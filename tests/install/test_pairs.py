"""Which pairs are fit to serve, and how long a CA stays in a bundle."""

import time
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives import serialization

from webhook.cli.main import main
from webhook.server.tls.authority import issue
from webhook.server.tls.certificates import OVERLAP, Bundle
from webhook.server.tls.pair import BadPair, Folder, read_certificates

HOSTS = ["fluxward.fluxward-system.svc"]
DAY = 24 * 3600
GOOD, OTHER = issue(HOSTS, DAY), issue(HOSTS, DAY)
ENCRYPTED = serialization.load_pem_private_key(GOOD.key, None).private_bytes(
    serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"x")
)
BAD = {
    "an empty certificate": (replace(GOOD, certificate=b""), "tls.crt is missing"),
    "half a certificate": (replace(GOOD, certificate=GOOD.certificate[:300]), "not a PEM"),
    "another's key": (replace(GOOD, key=OTHER.key), "not the key of tls.crt"),
    "an encrypted key": (replace(GOOD, key=ENCRYPTED), "encrypted"),
    "another's CA": (replace(GOOD, ca=OTHER.ca), "issuer"),
    "text for a CA": (replace(GOOD, ca=b"TODO"), "ca.crt"),
    "another name": (issue(["fluxward.default.svc"], DAY), "fluxward.fluxward-system.svc"),
    "expired": (issue(HOSTS, -60), "expired"),
    "for a client": (issue(HOSTS, DAY, client=True), "purpose"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_pair_is_refused_with_the_reason(name):
    pair, words = BAD[name]
    with pytest.raises(BadPair, match=words):
        pair.check(HOSTS)


@pytest.mark.parametrize("ca", [GOOD.ca, OTHER.ca + GOOD.ca, GOOD.certificate, b""])
def test_files_as_people_save_them_are_served(tmp_path, ca):
    """With a byte order mark, Windows line ends and a comment. ca.crt may be the certificate, or absent."""
    for name, content in {"tls.crt": GOOD.certificate, "tls.key": GOOD.key, "ca.crt": ca}.items():
        if content:
            saved = b"\xef\xbb\xbf" + (content + b"# from the vault").replace(b"\n", b"\r\n")
            (tmp_path / name).write_bytes(saved)
    pair = Folder(tmp_path).read()
    pair.check(HOSTS)
    assert pair.refusal(GOOD.ca, HOSTS) == ""
    assert pair.refusal(OTHER.ca, HOSTS)


def test_a_ca_that_nobody_needs_stays_for_the_overlap_and_then_goes():
    bundle, now = Bundle(), time.time()
    both = bundle.wanted(OTHER.ca, [GOOD.ca], now)
    assert set(read_certificates(both)) == {GOOD.ca, OTHER.ca}
    assert bundle.wanted(both, [GOOD.ca], now + OVERLAP - 1) == both
    assert bundle.wanted(both, [GOOD.ca], now + OVERLAP + 1) == GOOD.ca
    assert bundle.wanted(both, [GOOD.ca], now + OVERLAP + 2) == both, "a replica that needs it put it back"


def test_replicas_that_need_different_cas_agree_on_the_bundle():
    stored = Bundle().wanted(OTHER.ca, [GOOD.ca], time.time())
    assert Bundle().wanted(stored, [OTHER.ca], time.time()) == stored


def test_a_bundle_cannot_grow_without_bound():
    stored = b"".join(issue(HOSTS, DAY).ca for _ in range(20))
    wanted = read_certificates(Bundle().wanted(stored, [GOOD.ca], time.time()))
    assert GOOD.ca in wanted
    assert len(wanted) < 10


@pytest.mark.parametrize("flag", ["--cert-lifetime=1s", "--tls-host=not a host"])
def test_a_bad_flag_is_refused_by_name(flag, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["serve", flag, "--kubeconfig=/nonexistent"]) == 2
    assert flag.partition("=")[0] in capsys.readouterr().err
