import os

import pytest

from tests.install import authorities
from tests.install.access.kubeconfigs import CLIENT
from webhook.sandbox import tools
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.cluster import Sandbox


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """An API server that takes client certificates, and has a certificate of an old CA for `localhost`."""
    folder = tmp_path_factory.mktemp("access")
    (folder / "clients.crt").write_bytes(CLIENT.ca)
    flags = [f"--client-ca-file={folder / 'clients.crt'}", authorities.serve_old_style(folder)]
    with Sandbox(folder, crds=[], installed=False, api_server_flags=flags) as running:
        running.other_address = Balancer([running.plane.port])
        running.accounts = {}
        for name in ("one", "two"):
            account = {"metadata": {"name": name}}
            running.api.request("POST", "/api/v1/namespaces/default/serviceaccounts", account).checked()
            running.accounts[name] = running.plane.account_token("default", name)
        yield running
        running.other_address.close()


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith("KUBE") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tools.cache_folder().parent))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path
