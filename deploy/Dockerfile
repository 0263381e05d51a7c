# From the project's root: docker build -f deploy/Dockerfile -t brethren .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /out/brethren ./cmd/brethren \
 && mkdir /out/state

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/brethren /brethren
# A new named volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/state /var/lib/brethren
ENV BRETHREN_STATE=/var/lib/brethren
USER 65532:65532
EXPOSE 7940 7941 7946 7946/udp 4222
ENTRYPOINT ["/brethren"]
