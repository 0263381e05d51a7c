# `make image` builds this from a program compiled outside, and pulls no image.
# Without Go, from the project's root: docker build -f deploy/Dockerfile -t brethren .
ARG FILES=compiled

FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.26 AS compiled
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /out/root/brethren ./cmd/brethren \
 && cp LICENSE /out/root/ && mkdir /out/state

FROM scratch AS prebuilt
COPY . /out/

FROM $FILES AS files

FROM scratch
COPY --from=files /out/root/ /
# A new named volume takes its owner from this folder.
COPY --from=files --chown=65532:65532 /out/state /var/lib/brethren
ARG VERSION=dev
LABEL org.opencontainers.image.title=brethren org.opencontainers.image.version=$VERSION
ENV BRETHREN_STATE=/var/lib/brethren
USER 65532:65532
EXPOSE 7940 7941 7946 7946/udp 4222
ENTRYPOINT ["/brethren"]
