# podman build -t isaac-sim .   (or: docker build -f Containerfile -t isaac-sim .)
FROM docker.io/library/golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /isaac-sim ./cmd/isaac-sim

FROM scratch
# The public roots, for an ssl:// broker.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /isaac-sim /isaac-sim
USER 65534:65534
ENTRYPOINT ["/isaac-sim"]
