//go:build !linux

package machine

import "math"

func cgroupLimits() (cores, bytes float64) { return math.Inf(1), math.Inf(1) }
