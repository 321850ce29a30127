"""Writing a kubeconfig, and asking who the command line then is."""

import argparse
import asyncio
import json
from pathlib import Path

from webhook.cli.options.cluster import add_kube_options, connect
from webhook.sandbox.processes import LOOPBACK
from webhook.server.tls.authority import issue

WHO = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
REVIEW = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
CLIENT = issue(["client"], 3600, client=True)


def write(path, current=None, **sections):
    document = {"apiVersion": "v1", "kind": "Config"} | (
        {} if current is None else {"current-context": current}
    )
    for section, named in sections.items():
        document[section] = [{"name": name, section[:-1]: value} for name, value in named.items()]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(document))


def cluster(box, port=None, **more):
    server = f"https://{LOOPBACK}:{port or box.plane.port}"
    return {"server": server, "certificate-authority": str(box.plane.ca), **more}


def write_user(box, user, **more):
    contexts = {"only": {"cluster": "only", "user": "only"}}
    write(
        ".kube/config",
        "only",
        clusters={"only": cluster(box, **more)},
        users={"only": user},
        contexts=contexts,
    )


def ours(*flags, times=1):
    """The server, the namespace, and who the API server takes us for at each request."""
    parser = argparse.ArgumentParser()
    add_kube_options(parser)

    async def ask():
        async with connect(parser.parse_args(flags)) as client:
            answers = [await client.request("POST", WHO, body=REVIEW) for _ in range(times)]
            users = [answer["status"]["userInfo"] for answer in answers]
            return client.target.configuration.host, client.default_namespace, *users

    return asyncio.run(ask())
