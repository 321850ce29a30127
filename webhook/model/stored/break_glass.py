"""Breaking the glass: switching every hook off in a way that needs no pod, and that nothing undoes by itself.

Each hook gets one more match condition, which is false. The list of conditions is merged by name and the
manifests have none of this name, so Flux, Helm and the replicas all leave it alone.
"""

from webhook.model.kube.raw import Json, entries

BREAK_GLASS = "fluxward break-glass"
BREAK_GLASS_ADVICE = (
    f"Run `fluxward doctor` to find the fault, or `{BREAK_GLASS}` to switch fluxward's hooks off."
)

CONDITION = {"name": "break-glass", "expression": "false"}


def is_switched_off(hook: Json) -> bool:
    return any(item.get("name") == CONDITION["name"] for item in entries(hook, "matchConditions"))
