"""Whether the stored certificate is one that the API server will accept, and for how long."""

import base64
import time
from collections.abc import AsyncIterator

from webhook.cli.doctor.diagnosis import Diagnosis, InstallUnderTest, fault, ok, unchecked
from webhook.model.kinds import SECRET
from webhook.model.kube.raw import entries, text
from webhook.server.tls.pair import FILES, SECRET_NAME, BadPair, Pair

# Every source renews well before this share of the lifetime is left.
_OVERDUE = 0.1


async def check_certificate(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    if not await install.has_flag("--tls-dir"):
        name, fix = SECRET_NAME, f"A running replica replaces it. Read why none has: {install.read_logs}"
    else:
        volumes = entries(await install.deployment(), "spec", "template", "spec", "volumes")
        name = next((text(each, "secret", "secretName") for each in volumes if each["name"] == "tls"), "")
        fix = "Put a good pair into it, or see why cert-manager has not. Do not restart the pods before that."
    if not name:
        yield unchecked("The certificate is not mounted from a Secret.", "Check it where it comes from.")
        return
    ref = f"{install.namespace}/{name}"
    if (secret := await install.client.get(SECRET, ref)) is None:
        yield fault(f"The Secret {ref} does not exist.", fix)
        return
    pair = Pair(*(base64.b64decode(text(secret, "data", file)) for file in FILES))
    hosts = [f"fluxward.{install.namespace}.svc"]
    try:
        pair.check(hosts)
    except BadPair as error:
        yield fault(f"The Secret {ref} is bad: {error}.", fix)
        return
    distrusting = [
        hook_name
        for hook_name, hook in install.hooks.items()
        if pair.refusal(base64.b64decode(text(hook, "clientConfig", "caBundle")), hosts)
    ]
    start, end = pair.leaf.not_valid_before_utc, pair.leaf.not_valid_after_utc
    if distrusting:
        yield fault(
            f"The caBundle of these hooks does not trust the Secret {ref}: {', '.join(distrusting)}.",
            "A running replica adds the Secret's ca.crt. Without a ca.crt, set the bundles yourself. "
            "Remove any caBundle from Git, and any cert-manager.io/inject-ca-from annotation.",
        )
    elif pair.expiry - time.time() < _OVERDUE * (end - start).total_seconds():
        yield fault(f"The certificate in the Secret {ref} expires at {end:%Y-%m-%d %H:%M} UTC.", fix)
    else:
        yield ok(f"The certificate in the Secret {ref} is good until {end:%Y-%m-%d}.")
