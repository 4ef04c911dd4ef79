ARG RUST_IMAGE=rust:1.95-bookworm
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2.8.1

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${RUST_IMAGE} AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
WORKDIR /src
COPY . .
RUN cargo build --locked --release --bin rootstock
RUN hack/image-root.sh target/release/rootstock /image

# hack/oci.py reads the settings of this stage. /tmp is the only folder that the chart leaves writable.
FROM scratch
COPY --from=build /image /
ENV PATH=/usr/local/bin:/bin \
    HOME=/tmp \
    ROOTSTOCK_TERRAFORM_PLUGIN_DIR=/usr/local/share/rootstock/providers
USER 65532:65532
ENTRYPOINT ["rootstock"]
CMD ["run"]
