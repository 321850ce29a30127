"""The TLS port: routing, limits and parsing. What is not a review gets a 4xx that says why."""

import asyncio
import time
from asyncio import sslproto
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web
from pydantic import ValidationError

from webhook.admission.hook import PROBE_PATH, STATUS_PATH
from webhook.admission.reviews import RouteReviewer
from webhook.cluster.peers import Peers
from webhook.model.kube.duration import positive_duration
from webhook.model.kube.jsontext import has_more_values, parse_json
from webhook.model.kube.review import AdmissionRequest, AdmissionReview
from webhook.model.stored.policy import describe
from webhook.server import metrics

# A review holds the object twice, and Go's JSON can make each character six: 1.5 MiB becomes 18 MiB.
MAX_REVIEW = 32 * 1024 * 1024
# Two objects of 1.5 MiB hold fewer. It keeps what one review can parse into under 200 MB.
_MAX_VALUES = 2_000_000
# All large reviews being read, together. This is what bounds memory under a flood.
_MAX_BUFFERED = 48 * 1024 * 1024
# Up to this size a review skips the queue and the budget, so no flood of large ones can starve it.
_SMALL = 64 * 1024
# By default an API server runs 600 requests at once. A waiting connection holds about 200 kB.
_MOST_QUEUED = 600
_LONGEST_QUEUEING = 1.0
# Each connection has several buffers of this size, and reading one holds up every other review.
# At asyncio's 256 KiB, a waiting connection holds more than a megabyte.
READ_BUFFER = 32 * 1024

_DEFAULT_TIMEOUT, _LONGEST_TIMEOUT = 10.0, 30.0
# Of the API server's deadline, so that our answer to retry reaches it in time.
_OUR_SHARE = 0.8
# A review waits for its sender to be looked up, for this much less than its hook's timeout. The review's own
# timeout will not do, because its sender chooses that.
_AFTER_LOOKUP, _SHORTEST_LOOKUP = 1.5, 1.0


class _Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class ReviewServer:
    """An aiohttp handler for the hooks' routes.

    Status writes have a route of their own, so that a storm of large dashboards can be queued and shed
    before it is read. Their hook fails open, so a write that is shed is simply stored.
    """

    def __init__(self, reviewers: Mapping[str, RouteReviewer], peers: Peers | None) -> None:
        """`peers` is None where a client certificate has already proved who calls."""
        self._peers = peers
        self._reviewers = reviewers
        # A probe is our own request, so it does not count as a review.
        self._durations = {
            path: metrics.REVIEWS.labels(path.rpartition("/")[2]) for path in reviewers.keys() - {PROBE_PATH}
        }
        sslproto.SSLProtocol.max_size = READ_BUFFER
        self._buffered = self._queued = 0
        self._status_turn = asyncio.Semaphore(1)

    async def __call__(self, request: web.BaseRequest) -> web.Response:
        began = time.perf_counter()
        try:
            reviewer = self._reviewers.get(request.path)
            await self._check_sender(request, reviewer.shortest_timeout if reviewer else 0)
            if reviewer is None:
                raise _Refusal(404, "no such route: use /mutate or /validate")
            timeout = _timeout(request)
            review = await self._receive(request, timeout)
        except _Refusal as refusal:
            metrics.REFUSED.labels(refusal.status).inc()
            return await _refuse(request, refusal)
        review.sender = request.remote or ""
        response = await reviewer.answer(review, timeout - (time.perf_counter() - began))
        if duration := self._durations.get(request.path):
            duration.observe(time.perf_counter() - began)
        return web.Response(body=response.encode(), headers={"Content-Type": "application/json"})

    async def _check_sender(self, request: web.BaseRequest, timeout: float) -> None:
        if self._peers is None:
            return
        if not request.remote:
            raise _Refusal(400, "the connection has closed")
        patience = max(timeout - _AFTER_LOOKUP, _SHORTEST_LOOKUP)
        if reason := await self._peers.refusal(request.remote, patience):
            raise _Refusal(403, reason)

    async def _receive(self, request: web.BaseRequest, timeout: float) -> AdmissionRequest:
        if request.method != "POST":
            raise _Refusal(405, "send the review with POST")
        if request.headers.get("Content-Type", "").partition(";")[0].strip().lower() != "application/json":
            raise _Refusal(415, "the Content-Type must be application/json")
        size = request.content_length
        if size is not None and size > MAX_REVIEW:
            raise _too_large()
        if (
            size is not None
            and size <= _SMALL
            and request.content.is_eof()
            and not request.content.exception()
        ):
            return _parse(request.content.read_nowait())
        if request.path != STATUS_PATH or (size is not None and size <= _SMALL):
            return await self._read(request, timeout)
        if limit_buffer := getattr(request.transport, "set_read_buffer_limits", None):
            limit_buffer(READ_BUFFER)
        await self._take_turn()
        try:
            return await self._read(request, _LONGEST_QUEUEING)
        finally:
            self._status_turn.release()

    async def _take_turn(self) -> None:
        if self._queued >= _MOST_QUEUED:
            raise _overloaded()
        self._queued += 1
        try:
            async with asyncio.timeout(_LONGEST_QUEUEING):
                await self._status_turn.acquire()
        except TimeoutError:
            raise _overloaded() from None
        finally:
            self._queued -= 1

    async def _read(self, request: web.BaseRequest, timeout: float) -> AdmissionRequest:
        body = bytearray()
        try:
            async with asyncio.timeout(timeout):
                while chunk := await request.content.readany():
                    body += chunk
                    self._buffered += len(chunk)
                    if len(body) > MAX_REVIEW:
                        raise _too_large()
                    if len(body) > _SMALL and self._buffered > _MAX_BUFFERED:
                        raise _overloaded()
            return _parse(body)
        except TimeoutError:
            raise _Refusal(408, "the review did not arrive in time") from None
        except (OSError, web.RequestPayloadError):
            raise _Refusal(400, "the review was cut short") from None
        finally:
            self._buffered -= len(body)
            body.clear()  # an exception's traceback would keep it until the next full collection


async def _refuse(request: web.BaseRequest, refusal: _Refusal) -> web.Response:
    response = web.Response(status=refusal.status, text=f"{refusal}\n")
    if refusal.status == 403:
        response.force_close()
    if refusal.status == 503 and request.path == STATUS_PATH:
        # aiohttp would read the rest of the body before closing, which is the very work being shed.
        with suppress(OSError):
            await response.prepare(request)
            await response.write_eof()
        if transport := request.transport:
            transport.abort()
    return response


def _parse(body: bytes | bytearray) -> AdmissionRequest:
    if has_more_values(body, _MAX_VALUES):
        raise _Refusal(413, f"the review has more values than the limit of {_MAX_VALUES:,}")
    try:
        return AdmissionReview.model_validate(parse_json(body)).request
    except ValidationError as error:
        raise _Refusal(400, f"not an AdmissionReview v1: {describe(error)}") from None
    except ValueError as error:
        raise _Refusal(400, f"the body is not valid JSON: {error}") from None


def _timeout(request: web.BaseRequest) -> float:
    given = positive_duration(request.rel_url.raw_query_string.partition("timeout=")[2].partition("&")[0])
    return _OUR_SHARE * min(given or _DEFAULT_TIMEOUT, _LONGEST_TIMEOUT)


def _too_large() -> _Refusal:
    return _Refusal(413, f"the review is larger than the limit of {MAX_REVIEW // 2**20} MiB")


def _overloaded() -> _Refusal:
    return _Refusal(503, "too many large reviews at once: retry")
