# A server with PostgreSQL and pgvector. docs/install.md has the steps.
name: heirloom

services:
  heirloom:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      HEIRLOOM_DB: postgres://heirloom:${POSTGRES_PASSWORD:?put one of letters and digits in deploy/.env}@postgres/heirloom
    ports:
      # It speaks plain HTTP, so let others in through a reverse proxy with TLS.
      - 127.0.0.1:7411:7411
    volumes:
      - models:/var/lib/heirloom
    depends_on:
      postgres:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 15s

  postgres:
    image: pgvector/pgvector:0.8.1-pg17
    environment:
      POSTGRES_USER: heirloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    # Building a vector index in parallel takes more than Docker's 64 MB.
    shm_size: 1gb
    healthcheck:
      # Over TCP, since the temporary server that sets the database up answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, heirloom]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
  models:
