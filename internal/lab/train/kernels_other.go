//go:build !amd64 || purego

package train

func fastest() *kernels { return &plain }
