services:
  api:
    image: parcel/api:2.4.10
    environment:
      DB_POOL_SIZE: 20
      DB_STATEMENT_TIMEOUT: 5s
      WEBHOOK_RATE_LIMIT: 200
      LOG_LEVEL: info
    ports: ["8080:8000"]
  worker:
    image: parcel/worker:2.1.4
    environment:
      # The size of the worker pool, not that of the DB.
      WORKER_POOL_SIZE: 8
      MAX_RETRIES: 6
      LOG_LEVEL: debug
  database:
    image: postgres:16.4
    command: ["-c", "max_connections=120"]
  cache:
    image: redis:7.2.4
    command: ["--maxmemory-policy", "allkeys-lru"]
