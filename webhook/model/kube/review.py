"""AdmissionReview v1: the fields that we read, and the response that we send."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from webhook.model.kube.raw import Json


class _Wire(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class GroupKind(_Wire):
    group: str = ""
    kind: str = ""


class UserInfo(_Wire):
    username: str = ""
    extra: dict[str, list[str]] = Field(default_factory=dict)


class AdmissionRequest(_Wire):
    uid: str = Field(min_length=1, max_length=256)
    kind: GroupKind
    operation: Literal["CREATE", "UPDATE", "DELETE", "CONNECT"]
    namespace: str = ""
    sub_resource: str = ""
    user_info: UserInfo = Field(default_factory=UserInfo)
    dry_run: bool | None = False
    # Objects stay plain dictionaries, so that every field we don't know survives.
    object: Json | None = None
    old_object: Json | None = None
    options: Json | None = None
    sender: str = Field(default="", exclude=True)
    """The address that it came from. The server sets this, whatever the review says."""


class AdmissionReview(_Wire):
    api_version: Literal["admission.k8s.io/v1"]
    kind: Literal["AdmissionReview"]
    request: AdmissionRequest


class Denial(_Wire):
    """Always 403: under `force: true`, Flux answers a 409 or a 422 by deleting the live object."""

    message: str
    code: Literal[403] = 403
    reason: Literal["Forbidden"] = "Forbidden"


class AdmissionResponse(_Wire):
    uid: str
    allowed: bool
    status: Denial | None = None
    warnings: list[str] | None = None
    patch: str | None = None
    patch_type: Literal["JSONPatch"] | None = None

    def encode(self) -> bytes:
        response: Any = self.__pydantic_serializer__.to_json(self, exclude_none=True)
        return b'{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":%b}' % response
