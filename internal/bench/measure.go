package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type bench struct {
	otherPeers, renderPeers []string // each NAME=COMMAND
	folder, binary, self    string
	runs                    int
}

// program is a command to time.
type program struct {
	name    string
	args    []string
	fresh   bool // it starts with no database
	maxRuns int  // for one too slow to repeat as often as the rest
}

func (b *bench) botaudit(name string, args ...string) program {
	return program{name: name, args: append([]string{b.binary}, args...)}
}

// audit is the whole job: crawl, store, audit and CSV.
func (b *bench) audit(name, url string, more ...string) program {
	p := b.botaudit(name, append([]string{"crawl", url, "--concurrency", "16", "-o", "audit.csv"}, more...)...)
	p.fresh = true
	return p
}

type measurement struct {
	wall, cpu time.Duration
	megabytes float64
}

func (m measurement) String() string {
	return fmt.Sprintf("%.3f s | %.0f MB", m.wall.Seconds(), m.megabytes)
}

func (m measurement) over(other measurement) float64 { return m.wall.Seconds() / other.wall.Seconds() }

// once runs a program under GNU time, since a child of this process would inherit its peak memory.
func (b *bench) once(p program) measurement {
	if p.fresh {
		for _, path := range must(filepath.Glob(b.path("botaudit.db*"))) {
			check(os.RemoveAll(path))
		}
	}
	var stderr bytes.Buffer
	command := exec.Command("/usr/bin/time", append([]string{"--quiet", "-o", b.path("peak"), "-f", "%M"}, p.args...)...)
	command.Dir, command.Stderr = b.folder, &stderr
	started := time.Now()
	err := command.Run()
	m := measurement{wall: time.Since(started), cpu: command.ProcessState.UserTime() + command.ProcessState.SystemTime()}
	// Exit code 1 is for findings or broken links; any other means that the job was not done.
	if code := command.ProcessState.ExitCode(); code != 0 && code != 1 {
		log.Panicf("%s: %v\n%.2000s", p.name, err, &stderr)
	}
	must(fmt.Sscan(string(must(os.ReadFile(b.path("peak")))), &m.megabytes))
	m.megabytes *= 1024 / 1e6
	return m
}

// inTurn times the programs one after another, round by round, and returns their medians.
func (b *bench) inTurn(programs ...program) []measurement {
	samples := make([][]measurement, len(programs))
	for round := range b.runs {
		for i, p := range programs {
			if round < cmp.Or(p.maxRuns, b.runs) {
				samples[i] = append(samples[i], b.once(p))
			}
		}
	}
	medians := make([]measurement, len(programs))
	for i, runs := range samples {
		slices.SortFunc(runs, func(x, y measurement) int { return cmp.Compare(x.wall, y.wall) })
		medians[i].wall = runs[len(runs)/2].wall
		slices.SortFunc(runs, func(x, y measurement) int { return cmp.Compare(x.cpu, y.cpu) })
		medians[i].cpu = runs[len(runs)/2].cpu
		slices.SortFunc(runs, func(x, y measurement) int { return cmp.Compare(x.megabytes, y.megabytes) })
		medians[i].megabytes = runs[len(runs)/2].megabytes
	}
	return medians
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

func (b *bench) write(name string, lines int, line func(i int) string) string {
	var text bytes.Buffer
	for i := range lines {
		text.WriteString(line(i) + "\n")
	}
	check(os.WriteFile(b.path(name), text.Bytes(), 0o644))
	return b.path(name)
}

func header(columns ...string) {
	fmt.Printf("| %s |\n%s|\n", strings.Join(columns, " | "), strings.Repeat("|---", len(columns)))
}
