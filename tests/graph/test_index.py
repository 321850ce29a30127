"""What the index keeps of the kinds that can be large or secret."""

import pickle

from webhook.kinds import kind_of
from webhook.rules.graph.index import index_of
from webhook.sandbox.samples import dashboard, kustomization, sample

OPERATOR = "fluxcd.controlplane.io/v1"
PRIVATE = "never-kept"


def test_it_keeps_no_dashboard_json_template_or_exported_input_and_forgets_what_goes():
    child = kustomization("apps/child", postBuild={"substitute": {"token": PRIVATE}})
    steps = [{"name": "first", "resources": [child]}, {"name": "second", "resourcesTemplate": PRIVATE}]
    applied = {"kubectl.kubernetes.io/last-applied-configuration": PRIVATE}
    exported = {"exportedInputs": [{"token": PRIVATE}]}
    objects = {
        "apps/board": dashboard(
            "apps/board", json=f'{{"uid": "a", "title": "{PRIVATE}"}}', annotations=applied
        ),
        "apps/set": sample(OPERATOR, "ResourceSet", "apps/set", spec={"steps": steps}, annotations=applied),
        "apps/tags": sample(OPERATOR, "ResourceSetInputProvider", "apps/tags", spec={}, status=exported),
    }
    cluster = index_of()
    for obj in objects.values():
        cluster.put(kind_of(obj), obj)
    assert sorted(cluster.refs()) == list(objects)
    assert PRIVATE.encode() not in pickle.dumps(vars(cluster))

    for ref, obj in objects.items():
        cluster.remove(kind_of(obj), ref)
    assert b"apps/" not in pickle.dumps(vars(cluster))
