package main

// The public certificate authorities, for a system that has no list of its own, such as the container image.
import _ "golang.org/x/crypto/x509roots/fallback"
