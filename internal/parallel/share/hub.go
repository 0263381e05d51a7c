package share

import (
	"sync/atomic"

	"brethren/hashtable"
)

// Hub is all that a worker's threads have in common.
type Hub struct {
	Table   *hashtable.Table
	marks   marks
	lessons lessons
	ports   atomic.Uint32
	news    atomic.Uint32
}

// NewHub returns a hub around a table.
func NewHub(table *hashtable.Table) *Hub { return &Hub{Table: table} }

// Clear forgets everything.
//
//go:norace
func (h *Hub) Clear() {
	h.Table.Clear()
	h.marks.clear()
	clear(h.lessons.ring[:])
}

// Age starts a new search: the table ages, and the last search's marks are void.
func (h *Hub) Age() {
	h.Table.Age()
	h.marks.clear()
}

// Notify tells the threads that another worker's entries or marks are in.
func (h *Hub) Notify() { h.news.Add(1) }
