package hashtable

import "hash/fnv"

// shards is the fixed number of parts that the keys fall into.
const shards = 1024

// Owners assigns the shards to workers by rendezvous hashing. All workers that know the same members
// compute the same owners, and a worker that joins or leaves moves only its own shards.
type Owners struct{ names [shards]string }

// NewOwners assigns the shards to members, whose order does not matter.
func NewOwners(members []string) *Owners {
	var owners Owners
	var best [shards]uint64
	for _, name := range members {
		hash := fnv.New64a()
		hash.Write([]byte(name))
		for shard := range shards {
			if weight := scramble(hash.Sum64() + uint64(shard)*0x9e3779b97f4a7c15); weight >= best[shard] {
				best[shard], owners.names[shard] = weight, name
			}
		}
	}
	return &owners
}

// scramble is SplitMix64's finaliser.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Of names the key's owner. It is empty if there are no members.
func (o *Owners) Of(key uint64) string { return o.names[key%shards] }

// Count is the number of shards that a worker owns.
func (o *Owners) Count(name string) (count int) {
	for _, owner := range &o.names {
		if owner == name {
			count++
		}
	}
	return count
}
