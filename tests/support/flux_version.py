"""The version of the real Flux, from the file `version` beside its controllers. No file means the newest."""

import pytest

from webhook.sandbox.flux import flux_folder

RECORDED = "2.9"
"""The Flux that wrote the recordings."""


def flux_is_before(version):
    folder = flux_folder(controllers=())
    if folder is None or not (folder / "version").is_file():
        return False
    return _numbers((folder / "version").read_text()) < _numbers(version)


def needs_flux(version, what):
    """A mark that skips the test on an older Flux."""
    return pytest.mark.skipif(flux_is_before(version), reason=f"it needs Flux {version}, for {what}")


def _numbers(version):
    return [int(part) for part in version.split(".")]
