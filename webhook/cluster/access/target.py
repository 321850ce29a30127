"""From the flags, the kubeconfig and the environment to one server, and who we are there.

Files are merged by kubectl's rules. The merger in `kubernetes` takes `current-context` from the last file,
where kubectl takes the first. It also refuses an empty file, and expands a ~ that kubectl leaves alone.
"""

import base64
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

import yaml
from kubernetes.aio.client.configuration import Configuration
from kubernetes.aio.config import ConfigException, incluster_config

from webhook.cluster.access.credentials import CredentialSource, ExecPlugin, OidcToken, TokenFile
from webhook.cluster.access.proxies import basic, is_loopback, without_password
from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, entries, mapping, text

_SECTIONS = {"clusters": "cluster", "users": "user", "contexts": "context"}
_PATH_FIELDS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")

_CLIENT_CERTIFICATE = ("client-certificate", "client-certificate-data")
# A user that has one of these is never sent to its exec plugin, as in client-go.
_STATIC_CREDENTIALS = ("token", "tokenFile", "username", *_CLIENT_CERTIFICATE)


class KubeconfigError(FluxwardError):
    """The message never quotes a file, which may hold a token."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(f"cannot use the kubeconfig {source}: {reason}.")


@dataclass
class KubeContext:
    name: str
    namespace: str
    cluster: Json
    user: Json = field(repr=False)


@dataclass
class Kubeconfig:
    source: str
    """The paths, for messages."""
    current_context: str = ""
    sections: dict[str, dict[str, Json]] = field(default_factory=dict, repr=False)

    def choose(self, context: str | None = None, user: str | None = None) -> KubeContext | None:
        """The named context, else the current one. None if neither is set."""
        if not (name := context or self.current_context):
            return None
        chosen = self._named("contexts", name)
        cluster = self._named("clusters", _name(chosen.get("cluster")))
        if not isinstance(cluster.get("server"), str) or not cluster["server"]:
            raise KubeconfigError(self.source, f"the cluster of the context {name!r} has no server")
        # kubectl would go on without credentials if the user is missing. That only hides the mistake.
        user = user or _name(chosen.get("user"))
        namespace = _name(chosen.get("namespace")) or "default"
        return KubeContext(name, namespace, cluster, self._named("users", user) if user else {})

    def _named(self, section: str, name: str) -> Json:
        known = self.sections.get(section, {})
        if name not in known:
            others = f"Its {section} are: {', '.join(sorted(known))}" if known else f"It has no {section}"
            raise KubeconfigError(self.source, f"there is no {_SECTIONS[section]} {name!r}. {others}")
        return known[name]


def read_kubeconfig(named: str | None = None) -> Kubeconfig:
    """The named file, else the files in $KUBECONFIG, else ~/.kube/config. The first to set a thing wins."""
    listed = "" if named else os.environ.get("KUBECONFIG", "")
    merged = Kubeconfig(named or listed or "~/.kube/config")
    # kubectl leaves a ~ in $KUBECONFIG as it is, and so goes on to the next file.
    names = listed.split(os.pathsep) if listed else [os.path.expanduser(merged.source)]  # noqa: PTH111 (pathlib raises with no home)
    for name in filter(None, names):
        path = Path(name).absolute()
        document = _read(path, must_exist=bool(named))
        merged.current_context = merged.current_context or _name(document.get("current-context"))
        for section, key in _SECTIONS.items():
            found: dict[str, Json] = {}
            for entry in entries(document, section):
                if (entry_name := _name(entry.get("name"))) in found:
                    raise KubeconfigError(str(path), f"two {section} are named {entry_name!r}")
                found[entry_name] = _with_absolute_paths(mapping(entry, key), path.parent)
            merged.sections[section] = found | merged.sections.get(section, {})
    return merged


def _read(path: Path, *, must_exist: bool) -> Json:
    try:
        document = yaml.safe_load(path.read_bytes())
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not must_exist:
            return {}
        raise KubeconfigError(str(path), error.strerror or "it cannot be read") from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}" if mark else "it"
        raise KubeconfigError(str(path), f"{where} is not valid YAML") from None
    if not isinstance(document, dict | None):
        raise KubeconfigError(str(path), "it is not a mapping of clusters, users and contexts")
    return document or {}


def _with_absolute_paths(entry: Json, folder: Path) -> Json:
    """A relative path starts at the file that has it. An empty field counts as absent, as it does in Go."""
    result = {key: value for key, value in entry.items() if value not in (None, "")}
    for key in result.keys() & _PATH_FIELDS:
        result[key] = str(folder / str(result[key]))
    command = str(mapping(result, "exec").get("command", ""))
    if os.sep in command:  # a bare name is looked up on PATH
        result["exec"] = result["exec"] | {"command": str(folder / command)}
    return result


def _name(value: object) -> str:
    return "" if value is None else str(value)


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
    authorization: str = field(default="", repr=False)
    certificate_and_key: tuple[bytes, bytes] | None = field(default=None, repr=False)
    """These two never change. Each is used unless `credentials` gives its own."""
    impersonation: list[tuple[str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        server = self.configuration.host
        return f"context {self.context}, server {server}" if self.context else f"this pod's cluster, {server}"


def find_target(kubeconfig: str | None, context: str | None, identity: Identity) -> ClusterTarget:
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
        target = _from_context(chosen) if chosen else _from_service_account()
    except FluxwardError:
        raise
    except Exception as error:  # other errors may quote the value that they are about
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


def _from_context(context: KubeContext) -> ClusterTarget:
    cluster, user = dict(context.cluster), dict(context.user)
    if "://" not in cluster["server"]:
        settings = ("certificate-authority", "certificate-authority-data", "insecure-skip-tls-verify")
        secure = any(map(cluster.get, settings)) or any(map(user.get, _CLIENT_CERTIFICATE))
        cluster["server"] = f"{'https' if secure else 'http'}://{cluster['server']}"
    host, login = without_password(cluster["server"], f"the server of the context {context.name!r}")
    if host.startswith("http:") and not is_loopback(urlsplit(host).hostname or ""):
        user, login = {}, ""  # credentials never cross a network in the clear
    if "token" in user:
        login = f"Bearer {user['token']}"
    elif "username" in user:
        login = basic(text(user, "username"), text(user, "password"))
    pair = _content(user, "client-certificate"), _content(user, "client-key")

    # The library's loader would write each embedded file to the temporary folder, until a clean exit.
    configuration = Configuration(host=host)
    configuration.verify_ssl = cluster.get("insecure-skip-tls-verify") is not True
    configuration.tls_server_name = cluster.get("tls-server-name")
    configuration.proxy = text(cluster, "proxy-url") or None
    if "certificate-authority-data" in cluster:
        configuration.ca_cert_data = _content(cluster, "certificate-authority").decode("ascii", "ignore")
    else:
        configuration.ssl_ca_cert = cluster.get("certificate-authority")
    credentials = _credentials(user, cluster)
    return ClusterTarget(
        configuration, context.name, context.namespace, credentials, login, pair if pair[0] else None
    )


def _content(entry: Json, name: str) -> bytes:
    if data := text(entry, f"{name}-data"):
        return base64.b64decode(data)
    return Path(entry[name]).read_bytes() if name in entry else b""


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
