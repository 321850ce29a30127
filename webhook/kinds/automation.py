"""The kinds of Flux's notification and image controllers and of source-watcher, for the tenant rules."""

from webhook.kinds.sources import ARTIFACT_GENERATOR
from webhook.kinds.spec import KindSpec
from webhook.model.kinds import Kind

ALERT = Kind("notification.toolkit.fluxcd.io", "Alert", "alerts")
RECEIVER = Kind(ALERT.group, "Receiver", "receivers")
IMAGE_POLICY = Kind("image.toolkit.fluxcd.io", "ImagePolicy", "imagepolicies")
IMAGE_REPOSITORY = Kind(IMAGE_POLICY.group, "ImageRepository", "imagerepositories")
IMAGE_UPDATE = Kind(IMAGE_POLICY.group, "ImageUpdateAutomation", "imageupdateautomations")

SPECS = tuple(
    KindSpec(kind=kind)
    for kind in (ALERT, RECEIVER, IMAGE_POLICY, IMAGE_REPOSITORY, IMAGE_UPDATE, ARTIFACT_GENERATOR)
)
