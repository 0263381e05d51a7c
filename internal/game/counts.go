package game

// Counts measure work done.
type Counts struct {
	Nodes         uint64 // positions made on the board
	Interior      uint64 // nodes at which at least one move was made
	TablebaseHits uint64
	SelDepth      int // the greatest ply reached
}

// Add adds other counts to these.
func (c *Counts) Add(other Counts) {
	c.Nodes += other.Nodes
	c.Interior += other.Interior
	c.TablebaseHits += other.TablebaseHits
	c.SelDepth = max(c.SelDepth, other.SelDepth)
}

// Since subtracts an earlier reading of the same counts.
func (c Counts) Since(earlier Counts) Counts {
	return Counts{c.Nodes - earlier.Nodes, c.Interior - earlier.Interior, c.TablebaseHits - earlier.TablebaseHits, c.SelDepth}
}
