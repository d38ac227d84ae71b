# Unbuilt: the project's tests have no container engine. See docs/en/deployment.md.
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-fra \
    && rm -rf /var/lib/apt/lists/*

ARG EXTRAS=mcp,postgres,tables
RUN --mount=target=/source pip install --no-cache-dir "/source[${EXTRAS}]"

RUN useradd --system --uid 10001 file-search && install -d -o file-search -m 700 /data
USER 10001
ENV FILE_SEARCH_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready', timeout=10)"]

# It refuses to listen beyond loopback until a key exists: run `keys create ACCOUNT` first.
ENTRYPOINT ["file-search"]
CMD ["serve", "--host", "0.0.0.0"]
