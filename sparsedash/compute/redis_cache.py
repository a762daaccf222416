"""A cache that replicas share, for when SPARSEDASH_REDIS_URL is set."""

from typing import Any

_PREFIX = "sparsedash "
_KEPT_SECONDS = 30 * 24 * 3600
"""Results never go stale, but those of old code would otherwise stay for good."""


class RedisBackend:
    def __init__(self, url: str) -> None:
        try:
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError:
            raise ValueError('SPARSEDASH_REDIS_URL needs the Redis client: pip install ".[redis]"') from None
        retry = Retry(NoBackoff(), 1)
        self._client: Any = redis.from_url(url, socket_timeout=0.5, socket_connect_timeout=0.5, retry=retry)

    def get(self, key: str) -> bytes | None:
        value: bytes | None = self._client.get(_PREFIX + key)
        return value

    def set(self, key: str, value: bytes) -> None:
        self._client.set(_PREFIX + key, value, ex=_KEPT_SECONDS)
