# From the repository's root: docker build --file deploy/Dockerfile --tag heirloom .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/src/target \
    cargo install --locked --path crates/cli --root /out

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7411 --create-home --home-dir /var/lib/heirloom heirloom
COPY --from=build /out/bin/heirloom /usr/local/bin/heirloom
USER 7411
WORKDIR /var/lib/heirloom
# It holds the downloaded model and, unless HEIRLOOM_DB names another, the store.
VOLUME /var/lib/heirloom
ENV HOME=/var/lib/heirloom HEIRLOOM_LISTEN=0.0.0.0:7411
EXPOSE 7411
HEALTHCHECK --start-period=30s CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7411/ready"]
ENTRYPOINT ["heirloom"]
CMD ["serve"]
