// Command bench times botaudit, and its peers, as whole processes on loopback sites.
// It prints Markdown tables. Run it from the module's root:
//
//	go run ./internal/bench [-runs N] [-peer NAME=COMMAND]... [-render-peer NAME=COMMAND]... [peers|render|bots|latency|scale|redirects|check|commands|logs]...
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var scenarios = []struct {
	name string
	run  func(*bench)
}{
	{"peers", (*bench).peers}, {"render", (*bench).render}, {"bots", (*bench).bots}, {"latency", (*bench).latency},
	{"redirects", (*bench).redirects}, {"check", (*bench).check}, {"commands", (*bench).commands}, {"logs", (*bench).logs}, {"scale", (*bench).scale},
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 5, "timed runs of each program, of which the median is shown")
	peers, renderPeers := peerFlag("peer", "another crawler"), peerFlag("render-peer", "a crawler that runs a browser")
	flag.Parse()
	if peer := ownPeers[flag.Arg(0)]; peer != nil {
		peer(flag.Arg(1))
		return
	}
	folder := must(os.MkdirTemp("", "botaudit-bench"))
	b := &bench{folder: folder, binary: filepath.Join(folder, "botaudit"), self: must(os.Executable()), runs: *runs, otherPeers: *peers, renderPeers: *renderPeers}
	defer func() { _ = os.RemoveAll(folder) }()
	build := exec.Command("go", "build", "-o", b.binary, "./cmd/botaudit")
	build.Stderr = os.Stderr
	check(build.Run())
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, scenario := range scenarios {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), scenario.name) {
			fmt.Printf("\n## %s\n\n", scenario.name)
			scenario.run(b)
		}
	}
}

func peerFlag(name, what string) *[]string {
	var peers []string
	flag.Func(name, what+" to time, as `NAME=COMMAND`; the start URL is added as its last argument", func(peer string) error {
		if name, command, _ := strings.Cut(peer, "="); name == "" || strings.TrimSpace(command) == "" {
			return errors.New("use NAME=COMMAND")
		}
		peers = append(peers, peer)
		return nil
	})
	return &peers
}

// check panics rather than exits, so that servers are stopped and files removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
