"""What some tests need from the machine. A contributor may lack it, and CI must not.

Run as a module, it fetches what the tests take from conda-forge, so that none of them waits for a download.
"""

import os
import shutil

import pytest

from webhook.sandbox import tools

OLDEST_KUBERNETES = "1.29.4"


def unavailable(reason):
    """Skip the test. In CI, which installs all that the tests need, fail it."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI must not skip this test")
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or unavailable(f"{name} is not on PATH; .ci/install-packages installs it")


def need_operator(operator):
    if not operator.available():
        pytest.skip(f"the folder that {tools.CONTROLLERS_VARIABLE} names has no {operator.name}")


def oldest_api_server():
    return tools.fetch("kube-apiserver", f"kubernetes-server=={OLDEST_KUBERNETES}")


def alpha_api_server():
    """The last that has MutatingAdmissionPolicy only as v1alpha1."""
    return tools.fetch("kube-apiserver", "kubernetes-server==1.33.4")


if __name__ == "__main__":
    for name in ("etcd", "kube-apiserver", "kubectl", "flux", "helm", "kustomize"):
        tools.fetch(name)
    oldest_api_server()
    alpha_api_server()
    # rattler's threads can crash an interpreter that shuts down just after a download.
    os._exit(0)
