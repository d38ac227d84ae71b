# Two replicas on PostgreSQL and SeaweedFS. Never run: the project's tests have no container engine.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 16) S3_SECRET=$(openssl rand -hex 16)
#   docker compose run --rm server keys create acme
#   docker compose up --detach        # on ports 8000 and 8001
services:
  server:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 40s
    deploy:
      replicas: 2
    ports:
      - 127.0.0.1:8000-8001:8000
    environment:
      FILE_SEARCH_DATABASE_URL: postgresql://file_search:${POSTGRES_PASSWORD:?}@postgres/file_search
      FILE_SEARCH_BLOB_URL: s3://file-search
      AWS_ENDPOINT: http://s3:8333
      AWS_ACCESS_KEY_ID: file-search
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}
    depends_on:
      postgres:
        condition: service_healthy
      s3:
        condition: service_healthy

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: file_search
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username file_search
      interval: 5s

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -dir=/data -s3 -volume.max=0 -master.volumeSizeLimitMB=1024 -master.telemetry=false
    environment:
      AWS_ACCESS_KEY_ID: file-search
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}
    volumes:
      - s3:/data
    healthcheck:
      # A bucket is a folder of the filer. This makes it if it is missing.
      test: >-
        wget -q -O /dev/null http://127.0.0.1:8888/buckets/file-search/ ||
        wget -q -O /dev/null --header 'Content-Type:' --post-data '' http://127.0.0.1:8888/buckets/file-search/
      interval: 5s
      retries: 20

volumes:
  postgres:
  s3:
