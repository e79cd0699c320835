FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The build has no .git, so pass --build-arg VERSION="$(git describe --tags --always --dirty)".
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-X linkledger/internal/cli.version=${VERSION}" -o /out/linkledger .

# Alpine, not scratch: it has root certificates, and wget for the health check.
FROM alpine:3.22
RUN addgroup -g 10001 linkledger \
    && adduser -D -u 10001 -G linkledger linkledger \
    && mkdir -m 700 /data \
    && chown linkledger:linkledger /data
COPY --from=build /out/linkledger /usr/local/bin/linkledger
USER 10001:10001
ENV LINKLEDGER_LISTEN=0.0.0.0:8080 \
    LINKLEDGER_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s \
    CMD wget -q -Y off -O /dev/null "http://127.0.0.1:${LINKLEDGER_LISTEN##*:}/readyz" || exit 1
ENTRYPOINT ["linkledger"]
CMD ["serve"]
