"""What an operator sees and does: a replica's certificate and log, the hooks, a mount, the uninstall."""

import base64
import http.client
import io
import json
import ssl
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime
from subprocess import CompletedProcess
from unittest.mock import patch

from webhook.cli.main import main
from webhook.sandbox import samples
from webhook.sandbox.processes import LOOPBACK
from webhook.server.tls.pair import FILES

HOSTS = ["fluxward.fluxward-system.svc", LOOPBACK]
SECRET = samples.sample("v1", "Secret", "fluxward-system/fluxward-tls")
CONFIGURATIONS = [
    samples.sample("admissionregistration.k8s.io/v1", f"{kind}WebhookConfiguration", "/fluxward")
    for kind in ("Mutating", "Validating")
]


def hooks(api):
    return {hook["name"]: hook for obj in CONFIGURATIONS for hook in api.get(obj).checked()["webhooks"]}


def readdress(box, old_port, new_port):
    for obj in CONFIGURATIONS:
        patch = [
            {"op": "replace", "path": f"/webhooks/{index}/clientConfig/url", "value": url}
            for index, hook in enumerate(box.api.get(obj).checked()["webhooks"])
            for url in [hook["clientConfig"]["url"].replace(f":{old_port}/", f":{new_port}/")]
        ]
        box.api.patch(obj, patch).checked()


def bundles(api):
    return {base64.b64decode(hook["clientConfig"].get("caBundle", "")) for hook in hooks(api).values()}


def stored(api, name="tls.crt"):
    reply = api.get(SECRET)
    return base64.b64decode(reply.body["data"][name]) if reply.ok else None


def served(replica):
    return ssl.get_server_certificate((LOOPBACK, replica.port), timeout=10).encode()


def connect(replica, api):
    context = ssl.create_default_context(cadata=b"".join(bundles(api)).decode())
    return http.client.HTTPSConnection(LOOPBACK, replica.port, context=context, timeout=30)


def log_lines(replica):
    """Fails unless every line is JSON."""
    return [json.loads(line) for line in replica.process.log.read_text().splitlines()]


def seconds_between(replica, earlier, later):
    """From the last log line with the one message to the last with the other."""
    times = {line["message"]: datetime.fromisoformat(line["time"]) for line in log_lines(replica)}
    return (times[later] - times[earlier]).total_seconds()


def mount(folder, pair):
    project(folder, dict(zip(FILES, (pair.certificate, pair.key, pair.ca), strict=True)))


def project(folder, files):
    """Swap the files all at once, through a link, as the kubelet does."""
    version = folder / f"..{len(list(folder.iterdir()))}"
    version.mkdir()
    for name, content in files.items():
        (version / name).write_bytes(content)
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    (folder / "..next").symlink_to(version.name)
    (folder / "..next").replace(folder / "..data")


def uninstall(box, *flags, answer=""):
    return fluxward(box, "uninstall", *flags, answer=answer)


def fluxward(box, command, *flags, answer=""):
    words, out, err = (
        [command, f"--kubeconfig={box.plane.kubeconfig}", *flags],
        io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True),
        io.StringIO(),
    )
    with patch("sys.stdin", io.StringIO(answer)), redirect_stdout(out), redirect_stderr(err):
        code = main(words)
    return CompletedProcess(words, code, out.buffer.getvalue().decode(), err.getvalue())
