//go:build (amd64 || arm64) && !purego

package nnue

//go:noescape
func addSubSIMD(to, from, add, sub *int16, width int)

//go:noescape
func addSubSubSIMD(to, from, add, sub, taken *int16, width int)

//go:noescape
func sumSIMD(to *int16, added, removed []*int16, width int)

//go:noescape
func outputSIMD(ours, theirs, weights *int16, width int) int32
