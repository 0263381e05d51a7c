package coordinator

// Evaluator names the network that the cluster searches with, or is "" until it has
// a worker. It costs far less than Status.
func (c *Coordinator) Evaluator() (name string) {
	c.runOn(c.reads, func() { name = c.scheduler.Beacon().Evaluator })
	return name
}
