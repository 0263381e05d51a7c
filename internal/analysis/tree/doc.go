// Package tree grows opening trees by drop-out expansion, and keeps them in the
// store's database.
//
// A tree is a graph of positions: transpositions merge, and repetitions make
// cycles. Each position holds one search of the moves that have no position of
// their own yet. Its value is the best of that search and its negated children,
// and play that goes round a cycle for ever is a draw. Positions are searched
// without their history, so no stored score rests on the line that led to it.
//
// A growth always takes the cheapest leaves next. A line costs a price for each
// ply, plus the centipawns that each side gives up along it. Every node stores its
// value and the least cost below it, so choosing a leaf, backing up a result and
// showing a position read only a few paths, whatever the size of the tree.
package tree
