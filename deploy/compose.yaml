# export BRETHREN_SECRET=$(openssl rand -hex 16)
# docker compose -f deploy/compose.yaml up --build --scale worker=4
name: brethren

x-brethren: &brethren
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    BRETHREN_SECRET: ${BRETHREN_SECRET:?set it to a long random text}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *brethren
    command: [coordinator, --lan]
    ports: ["${BRETHREN_PUBLISH:-127.0.0.1:7940}:7940"]
    volumes: ["state:/var/lib/brethren"]

  worker:
    <<: *brethren
    command: [worker, --join, coordinator, --dedicated]
    # For tablebases, add "--syzygy, /syzygy" above, and:
    # volumes: ["/path/to/syzygy:/syzygy:ro"]
    deploy:
      replicas: 2
      resources:
        # Threads and table sizes follow from these.
        limits:
          cpus: "${WORKER_CPUS:-1}"
          memory: ${WORKER_MEMORY:-1G}

volumes:
  state:
