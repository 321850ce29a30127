"""One `fluxward serve` process: what it is made of, and the order in which it starts and stops."""

import asyncio
import gc
import logging
import secrets
import signal
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aiohttp import web

from webhook.admission.batches import Batches
from webhook.admission.drain import Drain
from webhook.admission.hook import Services
from webhook.admission.hooks import all_hooks
from webhook.admission.reviews import reviewers_by_path
from webhook.admission.server import READ_BUFFER, ReviewServer
from webhook.admission.watchdog import WatchedServer
from webhook.cluster import hooks
from webhook.cluster.batches import BatchStore
from webhook.cluster.cache import Cache
from webhook.cluster.causes import Causes
from webhook.cluster.client import Client
from webhook.cluster.events import Events
from webhook.cluster.holds.context import LiveHolds
from webhook.cluster.leader_conditions import LeaderConditions
from webhook.cluster.lease import Election
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.cluster.peers import Peers
from webhook.cluster.policy import PolicySource
from webhook.cluster.prunes.context import LivePrunes
from webhook.cluster.reachability import NO_ANSWER, Reachability, probe
from webhook.cluster.replicas import REPLICAS_PATH, ReplicaLink
from webhook.cluster.resyncs import Resyncs
from webhook.cluster.tasks import keep_running
from webhook.controllers.base import Parts
from webhook.controllers.manager import find_controllers, run_in_turn
from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json
from webhook.model.stored.break_glass import BREAK_GLASS
from webhook.model.stored.policy import PolicySpec
from webhook.server import metrics
from webhook.server.probes import probes
from webhook.server.tls.certificates import Certificates
from webhook.server.tls.pair import Folder, ManagedSecret
from webhook.server.tls.renewal import Renewal

log = logging.getLogger(__name__)

Loops = dict[str, Callable[[], Awaitable[None]]]


@dataclass(frozen=True)
class ReplicaOptions:
    namespace: str
    bind: str | None
    port: int
    metrics_port: int
    tls_hosts: list[str]
    tls_dir: Path | None
    cert_lifetime: float
    client_ca: Path | None
    policy: PolicySpec
    audit_only: bool
    flux_status: bool
    watch_secrets: bool
    api_request_timeout: float
    shutdown_delay: float
    read_workloads: bool = False
    proxy_namespaces: tuple[str, ...] = ()
    pod_ip: str = ""

    @property
    def address(self) -> str:
        """Where the other replicas reach this one, or an empty string."""
        host = self.pod_ip or ("" if self.bind in ("0.0.0.0", "::") else self.bind)
        return f"{f'[{host}]' if ':' in host else host}:{self.metrics_port}" if host else ""

    def adjust(self, spec: PolicySpec) -> PolicySpec:
        """Flags that the install's components set. They hold whichever policy is in force."""
        changes: Json = {"audit_only": True} if self.audit_only else {}
        if self.flux_status and "flux" not in spec.status.model_fields_set:
            changes["status"] = spec.status.model_copy(update={"flux": True})
        return spec.model_copy(update=changes)


class Replica:
    def __init__(self, client: Client, options: ReplicaOptions) -> None:
        self._client, self._options = client, options
        identity = f"{socket.gethostname()}_{secrets.token_hex(4)}"
        self._started = self._stopping = False
        self._glass_broken = False

        self._cache = Cache(client)
        self._cache.cluster.has_tenant_readers = True
        self._policies = PolicySource(client, options.policy, self._adjust)
        self._events, self._resyncs = Events(client), Resyncs()
        self._ledger = Ledger(client, options.namespace, partial(hooks.is_armed, client))
        self._reservations = Reservations(client, self._cache, self._ledger, options.api_request_timeout)
        self._dry_runs = DryRunStore(self._ledger, identity)
        self._election = Election(client, options.namespace, identity)
        self._source = (
            Folder(options.tls_dir) if options.tls_dir else ManagedSecret(client, options.namespace)
        )
        self._certificates: Certificates = Certificates(
            self._source, options.tls_hosts, lambda: self._registration.bundles(), options.client_ca
        )
        self._link = ReplicaLink(self._ledger, identity, options.address, self._certificates.keys)
        self._registration = hooks.Registration(
            client,
            ca_bundle=self._certificates.ca_bundle,
            rules=self._wanted_rules,
            may_arm=self._may_arm,
            listed=lambda: self._conditions.conditions | self._prunes.conditions(),
        )
        self._conditions: LeaderConditions = LeaderConditions(self._cache, self._policies, self._registration)
        self._registration.on_change.append(self._notice_glass)
        self._holds = LiveHolds(
            client, self._cache, self._policies, self._registration, options.watch_secrets
        )
        self._prunes: LivePrunes = LivePrunes(client, self._cache, self._policies, self._registration)
        self._reachability: Reachability = Reachability(
            client, options.namespace, self._registration.report_unreachable
        )
        services = Services(
            client,
            self._cache,
            self._policies,
            self._ledger,
            self._reservations,
            self._dry_runs,
            Batches(client, self._cache, self._reservations, BatchStore(self._link, self._dry_runs.disown)),
            self._resyncs,
            self._holds,
            self._conditions,
            self._prunes,
        )
        self._hooks = {hook.name: hook(services) for hook in all_hooks()}
        for name in (name for name, hook in self._hooks.items() if hook.is_essential):
            metrics.HOOK_ACTIVE.labels(name).set_function(partial(self._registration.is_active, name))
        self._reviewers = reviewers_by_path(
            self._hooks.values(), self._policies, self._events, self._registration.failure_policy
        )
        peers = None if options.client_ca else Peers(client, options.namespace, options.proxy_namespaces)
        self._drain = Drain(ReviewServer(self._reviewers, peers))
        self._server = WatchedServer(
            self._drain,
            access_log=None,
            auto_decompress=False,
            read_bufsize=READ_BUFFER,
            # A dry run that the API server has given up on must not be noted as part of a later attempt.
            handler_cancellation=True,
        )

    async def run(self) -> None:
        """Serve until SIGTERM or Ctrl-C."""
        metrics.READY.set_function(lambda: self._started and not self._stopping)
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        routes = probes(self._why_unready, self._caveat)
        routes.router.add_post(REPLICAS_PATH, self._link.receive)
        plain = web.AppRunner(routes, access_log=None, shutdown_timeout=1)
        secure = web.ServerRunner(self._server, shutdown_timeout=1)
        await self._listen(plain, self._options.metrics_port, tls=False)
        background = asyncio.create_task(_run_all(self._everyones_loops() | self._renewal_loops()))
        serving = asyncio.create_task(self._serve(secure))
        stopped = asyncio.create_task(stop.wait())
        try:
            await asyncio.wait([serving, stopped], return_when=asyncio.FIRST_COMPLETED)
            if serving.done():
                serving.result()
            # Turn unready and hand over the lease, then go on answering until the Service has noticed.
            log.info("shutting down")
            self._stopping = self._drain.begun = True
            serving.cancel()
            await asyncio.wait([serving])
            await asyncio.sleep(self._options.shutdown_delay if self._started else 0)
            await self._drain.finish(secure)
        finally:
            await secure.cleanup()
            await self._dry_runs.leave()
            background.cancel()
            await asyncio.wait([background])
            await plain.cleanup()
            await self._link.close()

    def _everyones_loops(self) -> Loops:
        return {
            "watchdog": self._server.run_watchdog,
            "cache": self._cache.run,
            "policy": self._policies.watch.run,
            "claims": partial(self._cache.claims.run, self._policies),
            "ledger": self._ledger.watch.run,
            "reservations": self._reservations.run,
            "notes": self._dry_runs.run,
            "events": self._events.run,
            "certificates": self._certificates.run,
            "registration": self._registration.run,
            **{watch.kind.name: watch.run for watch in self._registration.watches},
        }

    def _renewal_loops(self) -> Loops:
        if isinstance(self._source, Folder):
            return {}
        renewal = Renewal(self._source, self._options.tls_hosts, self._options.cert_lifetime)
        return {"secret": self._source.watch.run, "renewal": renewal.run}

    def _parts(self) -> Parts:
        options = self._options
        causes = Causes(
            self._cache.cluster, reads_secrets=options.watch_secrets, reads_workloads=options.read_workloads
        )
        return Parts(
            self._client,
            self._cache,
            self._policies,
            self._events,
            self._holds,
            self._prunes,
            causes,
            self._resyncs,
            self._registration,
            options.namespace,
            self._is_serving,
            self._could_not_judge_at,
        )

    async def _serve(self, secure: web.BaseRunner) -> None:
        parts = self._parts()
        everyones = partial(run_in_turn, find_controllers(on_every_replica=True), parts)
        leaders = partial(run_in_turn, find_controllers(on_every_replica=False), parts)
        await self._until_ready()
        await self._listen(secure, self._options.port, tls=True)
        # What exists now stays for good, and the collector need not walk it between reviews.
        gc.freeze()
        self._started = True
        log.info("ready")
        if not self._options.address:
            log.warning("POD_IP is not set, so the other replicas cannot tell this one of their dry runs")
        running = asyncio.create_task(
            _run_all({"reachability": self._reachability.run, "controllers": everyones})
        )
        try:
            checksums = partial(self._conditions.keep_checksums, self._ledger)
            loops: Loops = {"releases": self._conditions.run, "inventories": checksums, "leader": leaders}
            await self._election.run(partial(_run_all, loops))
        finally:
            running.cancel()

    async def _until_ready(self) -> None:
        """Wait for each thing that `_waiting_for` names, and again if one was lost meanwhile."""
        certificates, policies = self._certificates, self._policies.watch
        while self._waiting_for():
            await self._cache.until_synced()
            await policies.changed.until(lambda: policies.synced)
            await self._ledger.changed.until(lambda: self._dry_runs.registered)
            await certificates.changed.until(lambda: certificates.served)
            # The CA bundle comes last. A new certificate can end that wait too, so look again now and then.
            await self._registration.changed.until(lambda: not self._waiting_for(), 0.5)

    def _waiting_for(self) -> str:
        served, problem = self._certificates.served, self._certificates.problem
        conditions = {
            f"a certificate ({problem})" if problem else "a certificate": served is not None,
            # Until then the API server could not call this replica, so it must not join the Service.
            "the CA bundle": self._registration.synced and self._certificates.is_trusted(served),
            "the list of Kustomizations and HelmReleases": self._cache.synced,
            "the policy": self._policies.watch.synced,
            "the ledger": self._dry_runs.registered,
        }
        return ", ".join(name for name, there in conditions.items() if not there)

    def _wanted_rules(self) -> dict[str, list[Json]] | None:
        if self._stopping or not self._started:
            return None
        return {
            name: hook.rules() if wanted else []
            for name, hook in self._hooks.items()
            if not hook.ships_with_rules() and (wanted := hook.is_wanted()) is not None
        }

    def _may_arm(self, name: str) -> bool:
        return not self._hooks[name].can_refuse_writes() or self._reachability.is_proved()

    def _adjust(self, spec: PolicySpec) -> PolicySpec:
        """While the glass is broken no hook guards what the leader would write, so it only audits."""
        spec = self._options.adjust(spec)
        return spec.model_copy(update={"audit_only": True}) if self._glass_broken else spec

    def _notice_glass(self) -> None:
        if self._glass_broken != self._registration.glass_broken:
            self._glass_broken = not self._glass_broken
            log.warning("the glass is broken" if self._glass_broken else "the glass is no longer broken")
            self._policies.readjust()

    def _caveat(self) -> str:
        """These leave a replica ready, since the API server could never reach one that is not."""
        if self._glass_broken:
            return f"Ready, but every hook is switched off. To end that, run `{BREAK_GLASS} --undo`."
        problem = self._reachability.problem
        return problem and f"Ready. {self._registration.describe_unreachable(problem)}"

    async def _is_serving(self) -> bool:
        """Whether a write that needs us would be judged now. A hook that is gone refuses nothing either."""
        if self._ledger.state is None or self._ledger.state.recovering:
            return False
        return await probe(self._client, self._options.namespace) in ("", NO_ANSWER)

    def _could_not_judge_at(self) -> float:
        return max(reviewer.could_not_judge_at for reviewer in self._reviewers.values())

    def _why_unready(self) -> str:
        """Once ready, a replica stays so: without the API server no other replica would do better."""
        if self._stopping:
            return "shutting down"
        return "" if self._started else f"waiting for {self._waiting_for() or 'the port'}"

    async def _listen(self, runner: web.BaseRunner, port: int, *, tls: bool) -> None:
        await runner.setup()
        context = self._certificates.context if tls else None
        try:
            await web.TCPSite(runner, self._options.bind, port, ssl_context=context).start()
        except OSError as error:
            flag = "--port" if tls else "--metrics-port"
            raise FluxwardError(
                f"cannot listen on port {port}: {error.strerror}. Change {flag} or --bind."
            ) from None


async def _run_all(loops: Loops) -> None:
    async with asyncio.TaskGroup() as group:
        for name, loop in loops.items():
            group.create_task(keep_running(name, loop))
