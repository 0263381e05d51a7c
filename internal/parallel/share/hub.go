package share

import (
	"sync/atomic"

	"brethren/hashtable"
)

// Hub is the state that a worker's threads share.
type Hub struct {
	Table   *hashtable.Table
	marks   marks
	history historyRing
	ports   atomic.Uint32
	news    atomic.Uint32
}

// NewHub returns a hub around a table.
func NewHub(table *hashtable.Table) *Hub { return &Hub{Table: table} }

// Clear empties the table, the marks and the history updates.
//
//go:norace
func (h *Hub) Clear() {
	h.Table.Clear()
	h.marks.clear()
	clear(h.history.ring[:])
}

// Age starts a new search: it ages the table, and clears the last search's marks.
func (h *Hub) Age() {
	h.Table.Age()
	h.marks.clear()
}

// Notify tells the threads that entries or marks have arrived from another worker.
func (h *Hub) Notify() { h.news.Add(1) }
