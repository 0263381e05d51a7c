//go:build !purego

package nnue

import "testing"

func TestAVX2AgreesWithPlainGoWhereAVX512IsChosen(t *testing.T) {
	if !hasAVX512 {
		t.Skip("this processor has no AVX-512, so the other tests ran AVX2")
	}
	hasAVX512 = false
	defer func() { hasAVX512 = true }()
	TestAssemblyAgreesWithPlainGo(t)
}
