//go:build !amd64 || purego

package teacher

func fastest() *kernels { return &plain }
