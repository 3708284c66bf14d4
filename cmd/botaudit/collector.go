package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The ballast is never touched, so it takes no real memory; it only counts toward the heap's size.
const ballastSize = 240 << 20

// tuneCollector lets garbage grow to three tenths of what is live and the ballast together, and to less as the heap grows.
// Go's default, as much again as is live, collects too often on a small site and doubles the memory of a large one.
func tuneCollector() (ballast [][]byte) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	// The runtime clears all of an allocation that takes in any used page, so a single one would now and then take real memory.
	const piece = 1 << 20
	debug.SetGCPercent(-1)
	for range ballastSize / piece {
		ballast = append(ballast, make([]byte, piece))
	}
	debug.SetGCPercent(30)
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for _, step := range []struct {
			above   uint64
			percent int
		}{{60 << 20, 10}, {120 << 20, 5}, {225 << 20, 2}, {270 << 20, 1}} {
			for metrics.Read(live); live[0].Value.Uint64() <= ballastSize+step.above; metrics.Read(live) {
				time.Sleep(time.Second / 4)
			}
			debug.SetGCPercent(step.percent)
		}
	}()
	return ballast
}
