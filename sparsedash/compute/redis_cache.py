"""A cache that replicas share, for when SPARSEDASH_REDIS_URL is set."""

from typing import Any

from cachelib.serializers import JSONSerializer
from flask_caching.backends import RedisCache

_KEPT_SECONDS = 30 * 24 * 3600
"""Results never go stale, but those of old code would otherwise stay for good."""


class _Json(JSONSerializer):
    def loads(self, bvalue: Any, *args: Any, **kwargs: Any) -> Any:
        return None if bvalue is None else super().loads(bvalue)


def redis_backend(url: str) -> RedisCache:
    try:
        import redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry
    except ImportError:
        raise ValueError('SPARSEDASH_REDIS_URL needs the Redis client: pip install ".[redis]"') from None
    client = redis.from_url(url, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1))
    backend = RedisCache(host=client, default_timeout=_KEPT_SECONDS, key_prefix="sparsedash ")
    backend.serializer = _Json()  # type: ignore[assignment]
    return backend
