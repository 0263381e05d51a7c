// Package httpapi carries package api over HTTP: the coordinator's routes with
// their access checks, and the client that --connect uses. Reports travel as
// server-sent events. To add a route, list it in routes and in docs/openapi.yaml.
package httpapi
