"""From the flags, the kubeconfig and the environment to one server, and who we are there."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

from kubernetes.aio.client.configuration import Configuration
from kubernetes.aio.config import ConfigException, incluster_config, kube_config

from webhook.cluster.access.credentials import CredentialSource, ExecPlugin, OidcToken, TokenFile
from webhook.cluster.access.kubeconfig import KubeconfigError, KubeContext, read_kubeconfig
from webhook.cluster.access.proxies import is_loopback
from webhook.errors import FluxwardError
from webhook.model.raw import Json, mapping, text

_CLIENT_CERTIFICATE = ("client-certificate", "client-certificate-data")
# A user that has one of these is never sent to its exec plugin, as in client-go.
_STATIC_CREDENTIALS = ("token", "tokenFile", "username", *_CLIENT_CERTIFICATE)


@dataclass(frozen=True)
class Identity:
    """kubectl's --user, --as, --as-group and --as-uid. Each replaces only its own part of the kubeconfig."""

    user: str | None = None
    impersonate: str | None = None
    groups: Sequence[str] = ()
    uid: str | None = None


@dataclass
class ClusterTarget:
    configuration: Configuration = field(repr=False)
    context: str = ""
    """Empty for a pod's service account."""
    namespace: str = "default"
    credentials: CredentialSource | None = None
    """None if the configuration has all that is needed."""
    impersonation: list[tuple[str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        url = urlsplit(self.configuration.host)
        server = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
        return f"context {self.context}, server {server}" if self.context else f"this pod's cluster, {server}"


async def find_target(kubeconfig: str | None, context: str | None, identity: Identity) -> ClusterTarget:
    """Like kubectl, use the pod's service account only if no kubeconfig chooses a context."""
    files = read_kubeconfig(kubeconfig)
    chosen = files.choose(context, identity.user)
    if chosen is None and (kubeconfig or "KUBERNETES_SERVICE_HOST" not in os.environ):
        advice = (
            "it has no current context. Choose one with --context"
            if files.sections.get("contexts")
            else "it is missing or empty. Name one with --kubeconfig or KUBECONFIG"
        )
        raise KubeconfigError(files.source, advice)
    try:
        target = await _from_context(chosen) if chosen else _from_service_account()
    except FluxwardError:
        raise
    except Exception as error:  # the loaders let key, encoding and file errors through as they come
        reason = str(error if isinstance(error, ConfigException | OSError) else type(error).__name__)
        if chosen is None:
            raise FluxwardError(f"cannot use the pod's service account: {reason}") from None
        raise KubeconfigError(files.source, reason.rstrip(".")) from None
    target.impersonation = _impersonation(chosen.user if chosen else {}, identity)
    return target


def _from_service_account() -> ClusterTarget:
    configuration, token = Configuration(), Path(incluster_config.SERVICE_TOKEN_FILENAME)
    incluster_config.load_incluster_config(configuration, try_refresh_token=False)  # type: ignore[no-untyped-call]
    file = token.with_name("namespace")
    namespace = os.environ.get("POD_NAMESPACE") or (file.read_text().strip() if file.exists() else "")
    return ClusterTarget(configuration, namespace=namespace or "default", credentials=TokenFile(token))


async def _from_context(context: KubeContext) -> ClusterTarget:
    cluster, user = dict(context.cluster), dict(context.user)
    if "://" not in cluster["server"]:
        settings = ("certificate-authority", "certificate-authority-data", "insecure-skip-tls-verify")
        secure = any(map(cluster.get, settings)) or any(map(user.get, _CLIENT_CERTIFICATE))
        cluster["server"] = f"{'https' if secure else 'http'}://{cluster['server']}"
    url = urlsplit(cluster["server"])
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ConfigException(f"the server of the context {context.name!r} is not an http or https URL")
    if url.scheme == "http" and not is_loopback(url.hostname):
        user = {}  # credentials never cross a network in the clear

    credentials = _credentials(user, cluster)
    rest = {key: value for key, value in user.items() if key not in ("auth-provider", "exec", "tokenFile")}
    document = {
        "clusters": [{"name": "chosen", "cluster": cluster}],
        "users": [{"name": "chosen", "user": rest}],
        "contexts": [{"name": "chosen", "context": {"cluster": "chosen", "user": "chosen"}}],
    }
    configuration = Configuration()
    await kube_config.load_kube_config_from_dict(document, "chosen", configuration)  # type: ignore[no-untyped-call]
    return ClusterTarget(configuration, context.name, context.namespace, credentials)


def _credentials(user: Json, cluster: Json) -> CredentialSource | None:
    provider = text(user, "auth-provider", "name") if "auth-provider" in user else None
    if provider is not None and "exec" in user:
        raise ConfigException("its user has both exec and auth-provider. Remove one")
    if provider not in (None, "oidc"):
        raise ConfigException(
            f"its user has the auth-provider {provider!r}, which kubectl does not have either. "
            "Use an exec plugin, such as kubelogin or gke-gcloud-auth-plugin"
        )
    if "tokenFile" in user:
        return TokenFile(Path(user["tokenFile"]), text(user, "token"))
    if provider and not (user.get("token") or user.get("username")):
        return OidcToken(text(user, "auth-provider", "config", "id-token"))
    if "exec" in user and not any(map(user.get, _STATIC_CREDENTIALS)):
        return ExecPlugin(mapping(user, "exec"), cluster)
    return None


def _impersonation(user: Json, identity: Identity) -> list[tuple[str, str]]:
    name, uid = identity.impersonate or text(user, "as"), identity.uid or text(user, "as-uid")
    headers = [
        *([("Impersonate-Uid", uid)] if uid else []),
        *(("Impersonate-Group", str(group)) for group in identity.groups or user.get("as-groups") or ()),
        *(
            (f"Impersonate-Extra-{quote(str(key), safe='')}", str(value))
            for key, values in mapping(user, "as-user-extra").items()
            for value in values or ()
        ),
    ]
    if headers and not name:
        raise FluxwardError(
            "a group, a uid or an extra field can be impersonated only with a user. Add --as."
        )
    return [("Impersonate-User", name), *headers] if name else []
