//go:build !amd64 || purego

package train

func supported() []*kernels { return []*kernels{&plain} }
