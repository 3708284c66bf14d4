package packed

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableAgreesWithAMap(t *testing.T) {
	random, table, numbers := rand.New(rand.NewPCG(1, 2)), NewTable(), map[string]uint32{}
	for range 1000 {
		var texts [][]byte
		var want []uint32
		for range random.IntN(80) {
			text := fmt.Sprint("https://example.com/", random.IntN(2*len(numbers)+10))
			if random.IntN(3000) == 0 {
				text += strings.Repeat("x", 1<<random.IntN(22))
			}
			if len(texts) == 0 {
				require.Equal(t, numbers[text], table.Find(text))
			}
			numbers[text] = cmp.Or(numbers[text], uint32(len(numbers)+1))
			texts, want = append(texts, []byte(text)), append(want, numbers[text])
		}
		require.Equal(t, want, table.AddAll(nil, texts))
		require.Equal(t, len(numbers)+1, table.Len())
	}
	for text, number := range numbers {
		require.Equal(t, text, table.Text(number))
		require.Equal(t, number, table.Add([]byte(text)))
	}
	require.Empty(t, table.Text(0))
}

func TestAscendingAgreesWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	numbers := []uint32{0, 0, math.MaxUint32}
	for range 2000 {
		numbers = append(numbers, random.Uint32()>>random.IntN(32))
	}
	slices.Sort(numbers)
	var set Ascending[uint32]
	for _, number := range numbers {
		set.Add(number)
	}
	distinct := slices.Compact(numbers)
	require.Equal(t, distinct, slices.Collect(set.All()))
	require.Equal(t, len(distinct), set.Len())
}

func TestQueueAgreesWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var queue Queue[int]
	var want []int
	for i := range 40_000 {
		if isFilling := i/10_000%2 == 0; len(want) == 0 || (random.IntN(4) > 0) == isFilling {
			queue.Push(i)
			want = append(want, i)
		} else {
			require.Equal(t, want[0], queue.Pop())
			want = want[1:]
		}
		require.Len(t, want, queue.Len())
	}
}
