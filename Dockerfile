FROM python:3.14-slim

# Some hosts impose a user id of their own, which has no home and can write only to /tmp.
ENV PYTHONUNBUFFERED=1 PORT=8050 SPARSEDASH_CACHE_DIR=/tmp/sparsedash MPLCONFIGDIR=/tmp/matplotlib NUMBA_CACHE_DIR=/app/kernels
WORKDIR /app

COPY requirements.txt requirements-dev.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt \
    && grep "^redis==" requirements-dev.txt > redis.txt \
    && pip install --no-cache-dir --no-deps --requirement redis.txt \
    && useradd --create-home --uid 10001 sparsedash
COPY app.py gunicorn.conf.py ./
COPY assets ./assets
COPY sparsedash ./sparsedash
# Numba reads its cache only where it may also write, and adds to it on another kind of CPU.
RUN python -m sparsedash compile && chmod -R a+rX . && chmod -R a+w kernels

USER 10001
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, urllib.request as u; assert u.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz', timeout=4).read() == b'ok'"]
CMD ["sh", "-c", "exec gunicorn app:server --bind \"0.0.0.0:$PORT\""]
