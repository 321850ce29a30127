"""Pods for a sandbox: Kubernetes' own workload controllers and scheduler, and a played kubelet.

No container runs. The name of a container's image says how it behaves. The statuses, Events and answers to
`kubectl logs` follow the kubelet's source: `status/generate.go`, `images/image_manager.go`,
`prober/prober.go`, `doBackOff` in `kuberuntime/`, and `validateContainerLogStatus` in `kubelet_pods.go`.
What follows the kubelet's own words in a failed pull is the container runtime's, and is made up.
"""

import json
import ssl
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import dig, entries, ref_of, text
from webhook.sandbox import samples, tools
from webhook.sandbox.processes import LOOPBACK

LAST_LINE = "cannot reach the database"
TERMINATION_MESSAGE = "the schema is too old"
NODE = "played"
_EXITS = {
    "crashes": {"exitCode": 3, "reason": "Error"},
    "crashes-silently": {"exitCode": 3, "reason": "Error"},
    "restarts": {"exitCode": 3, "reason": "Error", "message": TERMINATION_MESSAGE},
    "grows": {"exitCode": 137, "reason": "OOMKilled"},
    "hangs": {"exitCode": 137, "reason": "Error"},
}
_PROBES = {"unready": "Readiness", "hangs": "Liveness"}


def pod_spec(behaviour="works", **container):
    return {"containers": [{"name": "main", "image": f"images.invalid/{behaviour}", **container}]}


def workload(kind, ref, pod):
    labels = {"app": ref.partition("/")[2]}
    if kind == "Job":
        template = {"spec": pod | {"restartPolicy": "Never"}}
        return samples.sample("batch/v1", kind, ref, spec={"backoffLimit": 0, "template": template})
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    return samples.sample("apps/v1", kind, ref, spec=spec)


def controller(name, *arguments):
    """Stands for the Deployment of a controller that the sandbox runs as a process."""
    return workload("Deployment", f"flux-system/{name}", pod_spec(args=list(arguments)))


@contextmanager
def running_pods(sandbox):
    programs = tools.fetch("kube-apiserver").parent
    common = [f"--kubeconfig={sandbox.plane.kubeconfig}", "--secure-port=0", "--leader-elect=false"]
    with ExitStack() as stack:
        kubelet = stack.enter_context(serving_logs(sandbox))
        for name, *flags in (
            ("kube-controller-manager", "--controllers=deployment,replicaset,statefulset,job"),
            ("kube-scheduler",),
        ):
            stack.callback(sandbox.processes.start(name, [programs / name, *common, *flags], {}).end)
        threading.Thread(target=kubelet.run_pods, daemon=True).start()
        yield kubelet


@contextmanager
def serving_logs(sandbox):
    """The node alone, for pods that are replayed."""
    api, tls = sandbox.api, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(sandbox.plane.ca, sandbox.plane.ca.with_suffix(".key"))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            _, _, namespace, name, container = url.path.split("/")
            pod = api.get(samples.sample("v1", "Pod", f"{namespace}/{name}")).body
            status, body = _log(pod, container, parse_qs(url.query))
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        room = {"cpu": "8", "memory": "32Gi", "pods": "5000"}
        status = {
            "capacity": room,
            "allocatable": room,
            "addresses": [{"type": "InternalIP", "address": LOOPBACK}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": server.server_port}},
        }
        node = api.create(samples.sample("v1", "Node", f"/{NODE}", status=status)).checked()
        api.patch(node, {"spec": {"taints": None}}).checked()
        kubelet = Kubelet(api)
        try:
            yield kubelet
        finally:
            kubelet.stopped = True
            server.shutdown()


class Kubelet:
    def __init__(self, api):
        self._api, self.stopped = api, False

    def run_pods(self):
        while not self.stopped:
            with suppress(OSError):
                for line in self._api.watch(samples.sample("v1", "Pod", "/"), "0"):
                    event = json.loads(line)
                    if event["type"] in ("ADDED", "MODIFIED") and not self.stopped:
                        self._see(event["object"])
            time.sleep(0.2)

    def sync(self, namespace):
        """A kubelet tries a waiting container again and again. This one does when it is told to."""
        for pod in self._api.items(samples.sample("v1", "Pod", f"{namespace}/")):
            if pod["status"]["phase"] == "Pending" and text(pod, "spec", "nodeName"):
                self.start(pod | {"apiVersion": "v1", "kind": "Pod"})

    def _see(self, pod):
        if text(pod, "metadata", "deletionTimestamp"):
            name, namespace = pod["metadata"]["name"], pod["metadata"]["namespace"]
            self._api.request("DELETE", f"/api/v1/namespaces/{namespace}/pods/{name}?gracePeriodSeconds=0")
        elif text(pod, "spec", "nodeName") and not dig(pod, "status", "containerStatuses"):
            self.start(pod)

    def start(self, pod):
        now, spec = format_time(time.time()), pod["spec"]
        first = [self._container(pod, item, now, ends=True) for item in entries(spec, "initContainers")]
        begun, ends = all(item["ready"] for item in first), spec["restartPolicy"] == "Never"
        main = [
            self._container(pod, item, now, ends) if begun else _waiting(item, "PodInitializing")
            for item in spec["containers"]
        ]
        exits = [dig(item, "state", "terminated", "exitCode") for item in main]
        if None not in exits:
            phase, reason = ("Failed", "PodFailed") if any(exits) else ("Succeeded", "PodCompleted")
            ready = {"status": "False", "reason": reason}
            main = [item | {"ready": False} for item in main]
        else:
            phase = "Running" if all("containerID" in item for item in main) else "Pending"
            unready = " ".join(item["name"] for item in main if not item["ready"])
            ready = {"status": "True"}
            if unready:
                message = f"containers with unready status: [{unready}]"
                ready = {"status": "False", "reason": "ContainersNotReady", "message": message}
        conditions = [{"type": "PodScheduled", "status": "True"}, {"type": "Ready", **ready}]
        status = {
            "phase": phase,
            "startTime": now,
            "conditions": [item | {"lastTransitionTime": now} for item in conditions],
            "initContainerStatuses": first,
            "containerStatuses": main,
        }
        self._api.patch(pod, {"status": status}, subresource="status")

    def _container(self, pod, container, now, ends):
        name, image, behaviour = container["name"], container["image"], _behaviour(container)
        for volume in entries(pod, "spec", "volumes"):
            if self._lacks(pod, secret := text(volume, "secret", "secretName")):
                said = f'MountVolume.SetUp failed for volume "{volume["name"]}" : secret "{secret}" not found'
                self._warn(pod, "", "FailedMount", said)
                return _waiting(container, "ContainerCreating")
        if behaviour == "absent":
            said = f'Failed to pull image "{image}": failed to resolve reference "{image}:latest": not found'
            self._warn(pod, name, "Failed", said)
            self._warn(pod, name, "Failed", "Error: ImagePullBackOff")
            return _waiting(container, "ImagePullBackOff", f'Back-off pulling image "{image}"')
        for source in entries(container, "envFrom"):
            if self._lacks(pod, secret := text(source, "secretRef", "name")):
                return _waiting(container, "CreateContainerConfigError", f'secret "{secret}" not found')
        if probe := _PROBES.get(behaviour):
            self._warn(
                pod, name, "Unhealthy", f"{probe} probe failed: HTTP probe failed with statuscode: 503"
            )
        identity = {"containerID": f"containerd://{pod['metadata']['uid']}"}
        status = _waiting(container, "") | identity | {"state": {"running": {"startedAt": now}}}
        exit_ = _EXITS.get(behaviour)
        ended = {"terminated": (exit_ or {"exitCode": 0, "reason": "Completed"}) | identity}
        ended["terminated"] |= {"startedAt": now, "finishedAt": now}
        if ends and (not exit_ or pod["spec"]["restartPolicy"] == "Never"):
            return status | {"state": ended, "ready": not exit_}
        if not exit_:
            return status | {"started": True, "ready": behaviour != "unready"}
        status |= {"lastState": ended, "restartCount": 2}
        if behaviour == "restarts":
            return status | {"started": True}
        whole = "{name}_{namespace}({uid})".format(**pod["metadata"])
        said = f"back-off 20s restarting failed container={name} pod={whole}"
        return status | {"state": {"waiting": {"reason": "CrashLoopBackOff", "message": said}}}

    def _lacks(self, pod, secret):
        ref = f"{pod['metadata']['namespace']}/{secret}"
        return secret and not self._api.get(samples.sample("v1", "Secret", ref)).ok

    def _warn(self, pod, container, reason, message):
        about = {key: pod["metadata"][key] for key in ("name", "namespace", "uid")}
        about |= {
            "apiVersion": "v1",
            "kind": "Pod",
            "fieldPath": container and f"spec.containers{{{container}}}",
        }
        event = samples.sample(
            "v1",
            "Event",
            f"{ref_of(pod)}.{time.time_ns():x}",
            involvedObject=about,
            type="Warning",
            reason=reason,
            message=message,
            source={"component": "kubelet", "host": NODE},
            lastTimestamp=format_time(time.time()),
        )
        self._api.create(event)


def _behaviour(container):
    return container["image"].rpartition("/")[2]


def _waiting(container, reason, message=""):
    state = {"waiting": {"reason": reason, "message": message}}
    blank = {"imageID": "", "ready": False, "started": False, "restartCount": 0}
    return {"name": container["name"], "image": container["image"], **blank, "state": state}


def _log(pod, name, query):
    statuses = [
        *entries(pod, "status", "initContainerStatuses"),
        *entries(pod, "status", "containerStatuses"),
    ]
    [status] = [item for item in statuses if item["name"] == name]
    where = f'container "{name}" in pod "{pod["metadata"]["name"]}"'
    if query.get("previous") == ["true"] and not text(status, "lastState", "terminated", "containerID"):
        return 400, f"previous terminated {where} not found"
    if "containerID" not in status:
        return 400, f"{where} is waiting to start: {text(status, 'state', 'waiting', 'reason')}"
    lines = {"crashes": ["starting", LAST_LINE], "crashes-silently": []}.get(_behaviour(status), ["starting"])
    return 200, "".join(f"{line}\n" for line in lines[-int(query.get("tailLines", ["0"])[0]) :])
