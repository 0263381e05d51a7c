apiVersion: v2
name: brethren
description: A chess engine that thinks about one position on many machines
type: application
version: 0.2.0
appVersion: dev
kubeVersion: ">=1.25.0-0"
