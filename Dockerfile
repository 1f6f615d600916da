FROM python:3.11-slim

COPY . /source
RUN python -m venv /opt/halver \
    && /opt/halver/bin/pip install --no-cache-dir -c /source/constraints.txt '/source[plots]' \
    && useradd --create-home --uid 10001 halver \
    && install -d -o halver -g halver -m 700 /data

ENV PATH=/opt/halver/bin:$PATH HALVER_DATA_DIR=/data HF_HOME=/data/models
USER halver
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["halver", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
