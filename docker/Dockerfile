FROM python:3.11-slim

# `cpu` leaves out several gigabytes of CUDA libraries. compose.gpu.yaml passes a CUDA backend instead.
ARG TORCH_BACKEND=cpu

# Stanza is the parser of `--preset paper`. There is no Java, since Neo4j has a container of its own.
COPY pyproject.toml README.md LICENSE /source/
COPY subevent /source/subevent
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --torch-backend "$TORCH_BACKEND" "/source[stanza]" \
    && mkdir -m 1777 /cache /files

# Any user id will do, so that what is written to a mounted folder belongs to that folder's owner.
ENV HOME=/cache USER=subevent SUBEVENT_CACHE=/cache/subevent
USER 1000:1000
WORKDIR /files
ENTRYPOINT ["subevent"]
CMD ["--help"]
