// Package service stands between users and a coordinator, as the api.Cluster in
// this process. It turns requests into searches and reports into users'
// notation, runs swindles, stops searches whose clients have gone, and keeps
// detached searches and finished results in the state folder. It may import
// api, coordinator, game, swindle and variants.
package service
