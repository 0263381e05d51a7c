// Package httpapi carries package api over HTTP: the coordinator's routes with
// their guards, and the client that --connect uses. Reports travel as
// server-sent events. It may import api, variants and what reads pasted games.
package httpapi
