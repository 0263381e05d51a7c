package nnue

import (
	_ "embed"
	"sync"
)

//go:embed default.nnue
var defaultFile []byte

var defaultNetwork = sync.OnceValue(func() *Network {
	network, err := decode(defaultFile)
	if err != nil {
		panic("the embedded network: " + err.Error())
	}
	return network
})

// Default is the network that is built into the program.
func Default() *Network { return defaultNetwork() }
