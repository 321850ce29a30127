"""The real namespace controller and garbage collector, beside a sandbox."""

from contextlib import contextmanager

from webhook.sandbox import tools

_CONTROLLERS = "namespace,garbagecollector,pvc-protection"


@contextmanager
def collectors(sandbox):
    program = tools.fetch("kube-controller-manager", tools.PACKAGES["kube-apiserver"])
    flags = [f"--kubeconfig={sandbox.plane.kubeconfig}", "--secure-port=0", "--leader-elect=false"]
    process = sandbox.processes.start(program.name, [program, *flags, f"--controllers={_CONTROLLERS}"], {})
    try:
        yield
        process.check_alive()
    finally:
        process.end()
