package packed

import (
	"hash/maphash"
	"slices"
)

// Table numbers distinct strings from 1, in half the memory of a map and a slice.
// The number zero is the empty string, which must not be added.
type Table struct {
	texts Arena
	spans List[Span]
	slots []uint64 // open addressing: 32 bits of a string's hash, then its number; zero is free
}

var hashSeed = maphash.MakeSeed()

// NewTable returns an empty table.
func NewTable() Table {
	t := Table{slots: make([]uint64, 256)}
	t.spans.Add(0)
	return t
}

// Text returns the string with that number.
func (t *Table) Text(number uint32) string { return t.texts.Text(*t.spans.At(number)) }

func (t *Table) slot(at uint64) *uint64 { return &t.slots[at&uint64(len(t.slots)-1)] }

// slotFor returns the slot that holds a string, or the free one where it belongs.
func slotFor[T string | []byte](t *Table, text T, hash uint64) *uint64 {
	for at := hash >> 32; ; at++ {
		slot := t.slot(at)
		if *slot == 0 || *slot>>32 == hash>>32 && t.Text(uint32(*slot)) == string(text) {
			return slot
		}
	}
}

// Find returns a string's number, or zero.
func (t *Table) Find(text string) uint32 {
	return uint32(*slotFor(t, text, maphash.String(hashSeed, text)))
}

// Len is one more than the highest number.
func (t *Table) Len() int { return t.spans.Len() }

// Add returns a string's number, giving it the next one if it is new.
func (t *Table) Add(text []byte) uint32 { return t.add(text, maphash.Bytes(hashSeed, text)) }

// AddAll appends the number of each string. A look-up in a large table waits for memory three times:
// for the slot, the span and the text. Taking each step for many strings at once lets those waits overlap.
func (t *Table) AddAll(numbers []uint32, texts [][]byte) []uint32 {
	var guesses [32]struct {
		hash, slot uint64
		span       Span
	}
	for some := range slices.Chunk(texts, len(guesses)) {
		for i, text := range some {
			guesses[i].hash = maphash.Bytes(hashSeed, text)
		}
		for i := range some {
			guesses[i].slot = *t.slot(guesses[i].hash >> 32)
		}
		for i := range some {
			guess := &guesses[i]
			for at := guess.hash>>32 + 1; guess.slot != 0 && guess.slot>>32 != guess.hash>>32; at++ {
				guess.slot = *t.slot(at)
			}
		}
		for i := range some {
			guesses[i].span = *t.spans.At(uint32(guesses[i].slot))
		}
		for i, text := range some {
			number := uint32(guesses[i].slot)
			if t.texts.Text(guesses[i].span) != string(text) {
				number = t.add(text, guesses[i].hash)
			}
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (t *Table) add(text []byte, hash uint64) uint32 {
	slot := slotFor(t, text, hash)
	if *slot != 0 {
		return uint32(*slot)
	}
	number := t.spans.Add(add(&t.texts, text))
	*slot = hash>>32<<32 | uint64(number)
	if 4*t.spans.Len() > 3*len(t.slots) {
		t.grow()
	}
	return number
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]uint64, 2*len(old))
	for _, entry := range old {
		if entry != 0 {
			*slotFor(t, "", entry) = entry // no entry is empty, so this finds a free slot
		}
	}
}
