//go:build !(amd64 || arm64) || purego

package nnue

const hasSIMD = false

var addSubSIMD, addSubSubSIMD, sumSIMD, outputSIMD = addSubPlain, addSubSubPlain, sumPlain, outputPlain
