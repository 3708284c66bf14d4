package packed

import (
	"encoding/binary"
	"iter"
)

// Ascending is a set of numbers that are added in order. It keeps their differences, so close ones take a byte each.
type Ascending[T ~uint32] struct {
	steps  []byte
	last   T
	length int
}

// Len returns how many numbers there are.
func (a *Ascending[T]) Len() int { return a.length }

// Add takes a number that is no less than the last.
func (a *Ascending[T]) Add(number T) {
	if a.length == 0 || number != a.last {
		a.steps, a.last = binary.AppendUvarint(a.steps, uint64(number-a.last)), number
		a.length++
	}
}

// All yields the numbers in order.
func (a *Ascending[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		var number T
		for steps := a.steps; len(steps) > 0; {
			step, size := binary.Uvarint(steps)
			number, steps = number+T(step), steps[size:]
			if !yield(number) {
				return
			}
		}
	}
}
