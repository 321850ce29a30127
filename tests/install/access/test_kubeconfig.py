"""The command line reaches the cluster that kubectl would, as the same user, on a real API server."""

import base64
import json
import os
import pty
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.install import authorities
from tests.install.access.kubeconfigs import CLIENT, REVIEW, WHO, cluster, ours, write, write_user
from webhook.cluster.client import ApiError
from webhook.errors import FluxwardError
from webhook.sandbox import tools
from webhook.sandbox.processes import LOOPBACK

EXEC = "client.authentication.k8s.io/v1"

# Hands out the next answer in its folder at each run, and keeps what it was asked.
PLUGIN = """#!/bin/sh
cd "$(dirname "$0")"
printf '%s\\n' "$KUBERNETES_EXEC_INFO" >> runs
[ -z "$ASK" ] || { printf 'Code: ' >&2; read -r code; [ "$code" = "$ASK" ] || exit 1; }
cat "answer-$(wc -l < runs | tr -d ' ')" 2>/dev/null || cat answer-1 || { echo 'Please log in.' >&2; exit 3; }
"""


def plugin(*statuses, **settings):
    folder = Path(".kube/bin")
    folder.mkdir(parents=True)
    (folder / "plugin").write_text(PLUGIN)
    (folder / "plugin").chmod(0o755)
    for number, status in enumerate(statuses, 1):
        answer = {"apiVersion": EXEC, "kind": "ExecCredential", "status": status}
        (folder / f"answer-{number}").write_text(json.dumps(answer))
    return {"exec": {"apiVersion": EXEC, "command": "bin/plugin", "interactiveMode": "Never"} | settings}


def plugin_runs():
    return [json.loads(line) for line in Path(".kube/bin/runs").read_text().splitlines() if line]


def kubectls(*flags):
    """The same of kubectl, or None if it fails."""

    def run(*arguments):
        command = [tools.fetch("kubectl"), *flags, *arguments]
        return subprocess.run(command, input=json.dumps(REVIEW), capture_output=True, text=True, check=False)

    view = run("config", "view", "--minify", "-o", "json")
    if view.returncode:
        return None  # asked to connect, it would try its default address
    config, who = json.loads(view.stdout), run("create", "--raw", WHO, "-f", "-", "--v=6")
    if who.returncode:
        return None
    server = config["clusters"][0]["cluster"]["server"]
    assert server + WHO in who.stderr
    namespace = config["contexts"][0]["context"].get("namespace", "default")
    return server, namespace, json.loads(who.stdout)["status"]["userInfo"]


@pytest.fixture
def files(box, home):
    """Two files that disagree on every name that they share, and some that have only a part."""
    admin, one, two = ({"token": token} for token in (box.plane.token, *box.accounts.values()))
    acting = admin | {
        "as": "ann",
        "as-uid": "7",
        "as-groups": ["x", "y"],
        "as-user-extra": {"a/b": ["1", "2"]},
    }
    write(
        "a",
        "a",
        clusters={"shared": cluster(box)},
        users={"shared": one, "admin": admin, "acting": acting, "groups": admin | {"as-groups": ["x"]}},
        contexts={
            "a": {"cluster": "shared", "user": "shared", "namespace": "from-a"},
            "admin": {"cluster": "shared", "user": "admin"},
            "acting": {"cluster": "shared", "user": "acting"},
        },
    )
    relative = cluster(box, box.other_address.port, **{"certificate-authority": "ca.crt"})
    write(
        "sub/b",
        "b",
        clusters={"shared": relative, "b": relative},
        users={"shared": two, "file": {"tokenFile": "token"}, "both": one | {"tokenFile": "token"}},
        contexts={"a": {"cluster": "b", "user": "file"}, "b": {"cluster": "b", "user": "shared"}},
    )
    Path("sub/ca.crt").write_bytes(box.plane.ca.read_bytes())
    Path("sub/token").write_text(two["token"] + "\n")
    write("blank-context", "")
    write("only-context", "admin")
    Path("empty").touch()
    Path("broken").write_text("users: [token: hunter2\n")
    write_user(box, admin)


@pytest.mark.parametrize(
    ("variable", "flags"),
    [
        ("", ""),
        ("a:sub/b", ""),
        ("sub/b:a", ""),
        ("sub/b:a", "--context=a"),
        ("a:sub/b", "--context=b"),
        ("missing::empty:blank-context:sub/b:a", ""),
        ("only-context:sub/b:a", ""),
        ("~/a:sub/b", ""),
        ("a", "--kubeconfig=sub/b"),
        ("sub/b", "--user=both"),
        ("a", "--user=admin --as=bob"),
        ("a", "--context=admin --as=bob --as-group=p --as-group=q --as-uid=9"),
        ("a", "--context=acting"),
        ("a", "--context=acting --as=bob"),
        ("a", "--context=acting --as-group=p"),
    ],
)
def test_the_server_the_namespace_and_the_user_are_kubectls(files, monkeypatch, variable, flags):
    monkeypatch.setenv("KUBECONFIG", variable)
    assert ours(*flags.split()) == kubectls(*flags.split())


@pytest.mark.parametrize(
    ("variable", "flags", "words"),
    [
        ("a", "--context=b", "there is no context 'b'. Its contexts are: a, acting, admin"),
        ("a", "--user=nobody", "there is no user 'nobody'"),
        ("a", "--user=groups", "only with a user"),
        ("a", "--kubeconfig=a:sub/b", "No such file"),
        ("a:broken", "", "broken: line 2 is not valid YAML"),
        ("only-context", "", "there is no context 'admin'"),
        ("missing", "", "missing or empty"),
    ],
)
def test_what_kubectl_refuses_is_refused_with_a_reason(files, monkeypatch, variable, flags, words):
    monkeypatch.setenv("KUBECONFIG", variable)
    assert kubectls(*flags.split()) is None
    with pytest.raises(FluxwardError, match=words) as caught:
        ours(*flags.split())
    assert "hunter2" not in str(caught.value)


def embedded(**files):
    return {f"{name.replace('_', '-')}-data": base64.b64encode(data).decode() for name, data in files.items()}


@pytest.mark.parametrize(
    "kind", ["token", "certificate", "plugin and token", "embedded certificate", "embedded key"]
)
def test_each_kind_of_credential_gives_kubectls_user(box, home, kind):
    pair = {"clientCertificateData": CLIENT.certificate.decode(), "clientKeyData": CLIENT.key.decode()}
    user = plugin(pair if kind == "certificate" else {"token": box.accounts["one"]})
    if kind == "plugin and token":
        user["token"] = box.accounts["two"]
    if kind == "embedded certificate":
        user = embedded(client_certificate=CLIENT.certificate, client_key=CLIENT.key)
    if kind == "embedded key":
        Path(".kube/client.crt").write_bytes(CLIENT.certificate)
        user = embedded(client_key=CLIENT.key) | {"client-certificate": "client.crt"}
    write_user(box, user)
    assert ours() == kubectls()


@pytest.mark.parametrize(
    "trust",
    [lambda ca: embedded(certificate_authority=ca), lambda _: {"insecure-skip-tls-verify": True}],
    ids=["embedded CA", "no verification"],
)
def test_the_server_is_trusted_as_kubectl_trusts_it(box, home, trust):
    without_file = {"certificate-authority": ""}
    write_user(box, {"token": box.plane.token}, **without_file, **trust(box.plane.ca.read_bytes()))
    assert ours() == kubectls()
    write_user(box, {"token": box.plane.token}, **without_file, **embedded(certificate_authority=CLIENT.ca))
    with pytest.raises(ApiError, match="CERTIFICATE_VERIFY_FAILED"):
        ours()


# Runs a command, and sends it a signal at the moment when OpenSSL is about to read the key.
SIGNALLED = """
import os, runpy, ssl, sys
number = int(sys.argv.pop(1))
ssl.SSLContext.load_cert_chain = lambda *_, **__: os.kill(os.getpid(), number)
runpy.run_module("webhook", run_name="__main__")
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_command_that_is_ended_leaves_no_key_on_disk(box, home, ending):
    trust = embedded(certificate_authority=box.plane.ca.read_bytes()) | {"certificate-authority": ""}
    write_user(box, embedded(client_certificate=CLIENT.certificate, client_key=CLIENT.key), **trust)
    (temporary := home / "tmp").mkdir()
    command = [sys.executable, "-c", SIGNALLED, str(ending.value), "doctor"]
    result = subprocess.run(
        command,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
        timeout=120,
        check=False,
    )
    assert (result.returncode, list(temporary.iterdir())) == (-ending, [])


def oidc(token, **config):
    # kubectl would call the issuer only to renew the token. No such host exists.
    config |= {"id-token": token, "client-id": "kubectl", "idp-issuer-url": "https://issuer.invalid"}
    return {"auth-provider": {"name": "oidc", "config": config}}


def id_token(**claims):
    return f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.hunter2"


@pytest.mark.parametrize("has_own_token", [False, True])
def test_an_oidc_user_is_kubectls_user(box, home, has_own_token):
    write_user(box, oidc(box.accounts["one"]) | ({"token": box.accounts["two"]} if has_own_token else {}))
    assert ours() == kubectls()


@pytest.mark.parametrize(
    ("user", "words"),
    [
        (oidc(id_token(exp=5)), "id-token has expired"),
        (oidc(id_token(exp="hunter2")), "id-token has expired"),
        (oidc("hunter2"), "id-token has expired"),
        (oidc(""), "id-token has expired"),
        ({"auth-provider": {"name": "azure"}}, "auth-provider 'azure'"),
        ({"auth-provider": {"name": "gcp", "config": {"access-token": "hunter2"}}}, "auth-provider 'gcp'"),
        (oidc("hunter2") | {"exec": {"apiVersion": EXEC, "command": "true"}}, "both exec and auth-provider"),
    ],
)
def test_an_auth_provider_with_no_usable_token_stops_the_command(box, home, user, words):
    write_user(box, user)
    assert kubectls() is None
    with pytest.raises(FluxwardError, match=words) as caught:
        ours()
    assert "hunter2" not in str(caught.value)


def test_a_refresh_token_is_left_to_kubectl(box, home):
    """The client library would send it to the issuer unverified, and not save the one that replaces it."""
    with socket.create_server((LOOPBACK, 0)) as issuer:
        user = oidc(id_token(exp=5), **{"refresh-token": "hunter2", "client-secret": "hunter2"})
        user["auth-provider"]["config"]["idp-issuer-url"] = f"https://{LOOPBACK}:{issuer.getsockname()[1]}"
        write_user(box, user)
        with pytest.raises(FluxwardError, match="Run any kubectl command"):
            ours()
        assert select.select([issuer], [], [], 0)[0] == []


def test_a_plugin_is_asked_what_kubectl_asks_it(box, home):
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "ours"}}]
    write_user(box, plugin({"token": box.accounts["one"]}, provideClusterInfo=True), extensions=extensions)
    ours(times=3)
    kubectls()
    our_request, kubectls_request = plugin_runs()
    assert our_request == kubectls_request


@pytest.mark.parametrize("fault", ["expired", "revoked"])
def test_a_plugins_token_is_renewed(box, home, fault):
    expired = {"token": box.accounts["one"], "expirationTimestamp": "2020-01-01T00:00:00Z"}
    write_user(
        box, plugin(expired if fault == "expired" else {"token": "old"}, {"token": box.accounts["two"]})
    )
    assert [user["username"] for user in ours(times=2)[2:]] == ["system:serviceaccount:default:two"] * 2
    assert len(plugin_runs()) == 2


@pytest.mark.parametrize(
    ("statuses", "settings", "words"),
    [
        ([], {}, "plugin exited with 3"),
        ([{}], {}, "neither a token nor"),
        ([{"clientCertificateData": "hunter2", "clientKeyData": "hunter2"}], {}, "not PEM"),
        ([{"token": "hunter2", "expirationTimestamp": "hunter2"}], {}, "did not print an ExecCredential"),
        ([], {"command": "no-such-plugin", "installHint": "Ask the platform team."}, "Ask the platform team"),
        ([], {"interactiveMode": "Always"}, "needs a terminal"),
        ([], {"apiVersion": "v0"}, "has the apiVersion 'v0'"),
    ],
)
def test_a_plugin_that_fails_stops_the_command(box, home, capfd, statuses, settings, words):
    write_user(box, plugin(*statuses, **settings))
    with pytest.raises(FluxwardError, match=words) as caught:
        ours()
    assert "hunter2" not in str(caught.value)
    assert ("Please log in." in capfd.readouterr().err) == ("exited" in words)


def test_a_plugin_can_prompt_on_the_terminal(box, home):
    settings = {"interactiveMode": "IfAvailable", "env": [{"name": "ASK", "value": "1234"}]}
    write_user(box, plugin({"token": box.plane.token}, **settings))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"1234\n")
    command = [sys.executable, "-m", "webhook", "uninstall", "--dry-run"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=120, check=False)
    os.close(keyboard)
    os.close(terminal)
    assert (result.returncode, result.stderr) == (0, "Code: ")
    assert plugin_runs()[0]["spec"]["interactive"] is True
    assert result.stdout.startswith(f"Cluster: context only, server https://{LOOPBACK}:{box.plane.port}\n")


def test_an_old_clusters_ca_is_accepted_and_still_verified(box, home, monkeypatch):
    authorities.verify_as_python_313(monkeypatch)
    old = {"tls-server-name": "localhost", "certificate-authority": str(box.folder / "old-ca.crt")}
    write_user(box, {"token": box.plane.token}, **old)
    assert ours() == kubectls()
    for wrong in ({"certificate-authority": str(box.folder / "clients.crt")}, {"tls-server-name": "other"}):
        write_user(box, {"token": box.plane.token}, **old | wrong)
        with pytest.raises(ApiError, match="CERTIFICATE_VERIFY_FAILED"):
            ours()
