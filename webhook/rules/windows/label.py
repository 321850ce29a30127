"""The label that names an object's window."""

from webhook.model import names
from webhook.model.kube.raw import Json, labels_of, text


def window_of(obj: Json) -> str:
    return text(labels_of(obj), names.WINDOW_LABEL)
