"""What `fluxward doctor` knows of the manifests, and what it makes of the API server's answers."""

import pytest

from webhook.cli.commands.doctor import diagnose_error
from webhook.cli.doctor.admission import diagnose_denial
from webhook.cli.doctor.versions import diagnose_kubernetes
from webhook.cluster.client import ApiError


@pytest.mark.parametrize(
    ("message", "who", "reason"),
    [
        (
            'admission webhook "a.example" denied the request: \n\nteam:\n  none.\n',
            "webhook a.example",
            ": team: none",
        ),
        ('admission webhook "a.example" denied the request without explanation', "webhook a.example", ""),
        (
            "ValidatingAdmissionPolicy 'p' denied request: no params",
            "ValidatingAdmissionPolicy p",
            ": no params",
        ),
    ],
)
def test_a_denial_by_someone_else_is_named_on_one_line(message, who, reason):
    found = diagnose_denial(message, "Exempt it.")
    assert found.message == f"The {who} denied a dry run, so this could not be checked{reason}."


@pytest.mark.parametrize(
    "message",
    [
        'admission webhook "graph.fluxward.io" denied the request: dependency cycle',
        'Internal error occurred: failed calling webhook "probe.fluxward.io": connection refused',
    ],
)
def test_nobody_is_told_to_exempt_an_object_from_fluxward(message):
    assert diagnose_denial(message, "Exempt it.") is None


def test_a_quota_is_not_taken_for_missing_rights():
    error = ApiError(403, 'kustomizations "fluxward-doctor" is forbidden: exceeded quota: objects')
    assert diagnose_error(error).fix.startswith("Lift what refuses the request")


@pytest.mark.parametrize(
    ("version", "health"),
    [("v1.28.15-eks-1", "fault"), ("v1.29.0+k3s1", "ok"), ("v1.100.1", "ok"), ("", "unchecked")],
)
def test_kubernetes_must_have_match_conditions(version, health):
    assert diagnose_kubernetes(version).health == health
