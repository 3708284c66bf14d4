// Command botaudit crawls a site as a search or AI bot would, and reports where
// robots.txt and the pages' own directives work against each other.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

func main() {
	ballast := tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once
	code := run(ctx, os.Args[1:], &console{in: os.Stdin, out: os.Stdout, err: os.Stderr})
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// The ballast is never touched, so it takes no real memory; it only counts toward the heap's size.
const ballastSize = 240 << 20

// tuneCollector lets garbage grow to a tenth of what is live and the ballast together, and to less as the heap grows.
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
	debug.SetGCPercent(10)
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for _, step := range []struct {
			above   uint64
			percent int
		}{{120 << 20, 5}, {225 << 20, 2}} {
			for metrics.Read(live); live[0].Value.Uint64() <= ballastSize+step.above; metrics.Read(live) {
				time.Sleep(time.Second / 4)
			}
			debug.SetGCPercent(step.percent)
		}
	}()
	return ballast
}
