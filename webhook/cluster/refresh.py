"""An empty patch, which has the mutate hook bring our values on an object up to date.

Writing a field ourselves would make fluxward its owner, and a later commit could no longer remove it.
"""

from webhook.cluster.client import MERGE_PATCH, Client
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json

# The mutate hook skips our own writes, except those under this name. See admission/hooks/mutate.py.
REFRESH_MANAGER = "fluxward-refresh"


async def refresh(client: Client, kind: Kind, ref: str) -> Json:
    path, query = await client.path(kind, ref), {"fieldManager": REFRESH_MANAGER}
    return await client.request("PATCH", path, query=query, body={}, content_type=MERGE_PATCH)
