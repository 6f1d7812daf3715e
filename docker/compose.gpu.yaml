# Gives the command one NVIDIA GPU: docker compose -f compose.yaml -f compose.gpu.yaml run --rm subevent …
services:
  subevent:
    image: subevent-gpu  # a name of its own, or Compose would reuse the image that was built for CPUs
    pull_policy: build
    build:
      args:
        TORCH_BACKEND: ${TORCH_BACKEND:-cu130}
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
