"""How many objects to ask for in a page of a list, so that memory is bounded whatever their sizes.

A page is asked for by count, and the objects so far say nothing about the size of the next ones. So a page
that turns out too large is abandoned part way, and asked for again with fewer objects.
"""

import aiohttp

FIRST_LIMIT = 50
# What client-go asks for. etcd counts the rest of the list for every page, which makes small pages slow.
_LARGEST_LIMIT = 500
# A page is parsed at once, between reviews, so it should take only milliseconds.
_WANTED_BYTES = 1_000_000
# JSON can parse into 25 times its size, so this holds a page to about 50 MB.
_MOST_BYTES = 2_000_000


async def read_page(response: aiohttp.ClientResponse, limit: int) -> bytearray | None:
    """The body, or None if it is too large. A single object is always read: etcd bounds its size."""
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _MOST_BYTES and limit > 1:
            return None
    return body


def next_limit(limit: int, size: int | None) -> int:
    """`size` is the bytes of the last page, or None if it was too large."""
    if size is None:
        return max(1, limit // 8)
    # It grows by steps, because the API server builds the whole of a page that we then abandon.
    return max(1, min(_LARGEST_LIMIT, 4 * limit, limit * _WANTED_BYTES // size))
